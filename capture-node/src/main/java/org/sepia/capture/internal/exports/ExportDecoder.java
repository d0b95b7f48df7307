package org.sepia.capture.internal.exports;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.sepia.capture.internal.flow.FlowRecord;

/** Decodes the datagrams of any number of exporters. One thread makes every call. */
public final class ExportDecoder {
  private final Set<ExportFormat> formats = EnumSet.noneOf(ExportFormat.class);
  private final DecodedFlows decoded;
  private final Netflow5 netflow5;
  private final TemplatedMessages templated;
  private final Sflow sflow;

  public ExportDecoder(ExportOptions options, ExportProblemCounts problems) {
    this(options, new RunningTotals(), problems);
  }

  ExportDecoder(ExportOptions options, RunningTotals totals, ExportProblemCounts problems) {
    decoded = new DecodedFlows(options, problems);
    Sequences sequences = new Sequences(problems);
    netflow5 = new Netflow5(decoded, sequences, problems);
    templated = new TemplatedMessages(decoded, sequences, totals, problems);
    sflow = new Sflow(decoded, sequences, problems);
  }

  /**
   * Decodes a datagram in the format that {@link ExportFormat#of} gave for it. Its flows replace
   * any that were not taken, and its buffer is free on return.
   */
  public void decode(ExportFormat format, Datagram datagram) {
    formats.add(format);
    decoded.restart(datagram.sender());
    switch (format) {
      case NETFLOW5 -> netflow5.decode(datagram);
      case NETFLOW9 -> templated.netflow9(datagram);
      case IPFIX -> templated.ipfix(datagram);
      case SFLOW -> sflow.decode(datagram);
    }
  }

  /** Overwrites {@code flow} with the datagram's next flow, or returns false after its last. */
  public boolean next(FlowRecord flow) {
    return decoded.next(flow);
  }

  /** The formats seen so far. */
  public Set<ExportFormat> formats() {
    return Collections.unmodifiableSet(formats);
  }
}
