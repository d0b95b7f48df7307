package org.sepia.capture.internal.exports;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.packet.BigEndian;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.Packet;

/** The flows in the export datagrams of a capture. Its other traffic is passed over. */
public final class CapturedExports implements FlowReader {
  private static final int UDP_HEADER = 8;

  private final String name;
  private final CaptureReader capture;
  private final Packet packet = new Packet();
  private final IpFragments reassembly = new IpFragments();
  private final ExportProblemCounts problems = new ExportProblemCounts();
  private final ExportDecoder decoder;

  /** Export datagrams of which the first fragment was seen, less those that were completed. */
  private long unfinished;

  /** Goes on from the running totals of the captures before it. */
  public CapturedExports(String name, InputStream in, ExportOptions options, RunningTotals totals)
      throws BadInputException {
    this.name = name;
    capture = new CaptureReader(name, in);
    decoder = new ExportDecoder(options, totals, problems);
  }

  /** Whether a packet is an export datagram, or the first fragment of one. */
  public static boolean isExport(Packet packet) {
    if (packet.ipVersion == 0 || packet.protocol != FlowRecord.UDP || packet.payloadCaptured == 0) {
      return false;
    }
    int sent =
        packet.fragment
            ? BigEndian.u16(packet.data, packet.transportOffset + 4) - UDP_HEADER
            : packet.payloadLength;
    return ExportFormat.of(packet.data, packet.payloadOffset, packet.payloadCaptured, sent) != null;
  }

  @Override
  public boolean next(FlowRecord flow) throws BadInputException {
    while (!decoder.next(flow)) {
      if (!capture.next(packet)) {
        finish();
        return false;
      }
      if (packet.ipVersion != 0 && packet.protocol == FlowRecord.UDP) {
        take(
            new Prefix(
                packet.ipVersion, packet.srcHigh, packet.srcLow, packet.ipVersion == 4 ? 32 : 128));
      }
    }
    return true;
  }

  private void take(Prefix sender) {
    if (!packet.fragment) {
      decode(
          sender,
          packet.srcPort,
          packet.data,
          packet.payloadOffset,
          packet.payloadCaptured,
          packet.payloadLength);
      return;
    }
    unfinished += isExport(packet) ? 1 : 0;
    byte[] whole = reassembly.add(sender, packet);
    if (whole != null && whole.length > UDP_HEADER) {
      int length = whole.length - UDP_HEADER;
      unfinished -=
          decode(sender, BigEndian.u16(whole, 0), whole, UDP_HEADER, length, length) ? 1 : 0;
    }
  }

  private boolean decode(Prefix sender, int port, byte[] data, int at, int captured, int sent) {
    ExportFormat format = ExportFormat.of(data, at, captured, sent);
    if (format != null) {
      long before = problems.count(ExportProblem.MALFORMED);
      decoder.decode(
          format, new Datagram(sender, port, packet.nanos / 1_000_000, data, at, at + captured));
      // A cut that falls between two sets leaves no other trace.
      if (captured < sent && problems.count(ExportProblem.MALFORMED) == before) {
        problems.add(ExportProblem.MALFORMED);
      }
    }
    return format != null;
  }

  private void finish() throws BadInputException {
    problems.add(ExportProblem.MALFORMED, Math.max(0, unfinished));
    unfinished = 0;
    if (decoder.formats().isEmpty() && skipped() == 0) {
      throw new BadInputException(
          name,
          "the capture holds no NetFlow v5 or v9, IPFIX or sFlow v5 over UDP",
          "leave out --exports to read it as packets");
    }
  }

  /** The names of the protocols seen so far. */
  public List<String> formats() {
    return decoder.formats().stream().map(ExportFormat::toString).toList();
  }

  ExportProblemCounts problems() {
    return problems;
  }

  @Override
  public long skipped() {
    return problems.skipped();
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(capture.warnings());
    warnings.addAll(problems.warnings(name));
    return warnings;
  }

  @Override
  public String place() {
    return capture.place();
  }
}
