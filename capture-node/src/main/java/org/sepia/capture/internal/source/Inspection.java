package org.sepia.capture.internal.source;

import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.collector.CollectorReader;
import org.sepia.capture.internal.exports.CapturedExports;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.exports.RunningTotals;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.meter.PacketFlows;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.SourceContent;

/**
 * What an input peer would read from some files, added up.
 *
 * @param format {@link Source#formatName}, {@code vector} or {@code table}; several are joined by
 *     "+"
 * @param records stored flow records, alerts, values of a vector, or differently spelled keys of a
 *     table
 * @param packets the sum of the flows' forward packet counters
 * @param bytes the sum of the flows' forward byte counters
 * @param scaledPackets what jobs count, with sampling rates applied
 * @param scaledBytes likewise
 * @param distinctDstPorts over TCP and UDP records together
 * @param skipped records that held traffic but could not be read
 * @param plainTotal the sum of the values of vectors and the weights of tables
 * @param keys how many different keys of each kind the tables have, if they are respelled
 * @param respelled the rows whose key is written in another way
 * @param first the earliest start of a record in a log, which shows if zone and year are right
 * @param last the latest end of one
 * @param warnings sentences on what was skipped or inferred
 */
public record Inspection(
    String format,
    long records,
    long packets,
    long bytes,
    long scaledPackets,
    long scaledBytes,
    long tcpRecords,
    long udpRecords,
    int distinctDstPorts,
    long skipped,
    BigInteger plainTotal,
    Map<String, Long> keys,
    long respelled,
    @Nullable Instant first,
    @Nullable Instant last,
    List<String> warnings) {

  /** Reads every file, and every folder as {@link Source#filesOf} lists it. */
  public static Inspection of(List<Path> inputs) throws BadInputException {
    return of(inputs, LogTime.local(), null, TableOptions.DEFAULT);
  }

  /** What a collector hears until its time is up. */
  public static Inspection of(CollectorReader collected) throws BadInputException {
    Totals totals = new Totals();
    totals.add(collected, false, false);
    totals.formats.addAll(collected.formats());
    return totals.inspection();
  }

  /**
   * As {@link #of(List)}, with what logs leave out of their times and a way to read tables. Given
   * options, captures are read as the exports in them.
   */
  public static Inspection of(
      List<Path> inputs, LogTime time, @Nullable ExportOptions exports, TableOptions table)
      throws BadInputException {
    Totals totals = new Totals();
    for (Path input : inputs) {
      RunningTotals running = new RunningTotals();
      for (Path file : Source.filesOf(input, Set.of(SourceContent.FLOWS, SourceContent.ALERTS))) {
        try (Source source = Source.open(file, table)) {
          if (source.isPlain(table)) {
            totals.add(source.plain(), table);
          } else if (source.hasPickedKeys()) {
            totals.addKeys(source, source.flows(time), table);
          } else {
            totals.add(source, source.flows(time, exports, running));
          }
        }
      }
    }
    return totals.inspection();
  }

  private static final class Totals {
    private final Set<String> formats = new TreeSet<>();
    private final BitSet ports = new BitSet(65_536);
    private final List<String> warnings = new ArrayList<>();
    private final KeyCensus keys = new KeyCensus();
    private long records;
    private long packets;
    private long bytes;
    private long scaledPackets;
    private long scaledBytes;
    private long tcp;
    private long udp;
    private long skipped;
    private long queries;
    private boolean countsQueries;
    private long first = Long.MAX_VALUE;
    private long last;
    private BigInteger plainTotal = BigInteger.ZERO;

    void add(Source source, FlowReader reader) throws BadInputException {
      boolean alertsOnly = source.contents().contains(SourceContent.ALERTS);
      queries = 0;
      countsQueries = source.contents().equals(Set.of(SourceContent.QUERIES));
      long flowEvents = add(reader, source.format() == Format.LOG, alertsOnly);
      formats.addAll(
          reader instanceof CapturedExports exports
              ? exports.formats()
              : List.of(source.formatName()));
      if (queries > 0) {
        warnings.add(
            "%s: the figures leave out its DNS queries (%s), which serve the feature domain."
                .formatted(BadInputException.escape(source.name()), queries));
      }
      if (flowEvents > 0) {
        warnings.add(
            BadInputException.escape(source.name())
                + ": the figures are of alerts; its flow events ("
                + flowEvents
                + ") serve jobs that count flows, packets or bytes.");
      }
    }

    /** Returns how many flows were left out for not being alerts. */
    long add(FlowReader reader, boolean timed, boolean alertsOnly) throws BadInputException {
      long flowEvents = 0;
      FlowRecord flow = new FlowRecord();
      while (reader.next(flow)) {
        if (flow.isQuery() && !countsQueries) {
          queries++;
          continue;
        }
        if (timed) {
          addTimes(flow);
        }
        if (alertsOnly && !flow.isAlert()) {
          flowEvents++;
          continue;
        }
        long stored = reader instanceof PacketFlows ? flow.packets : 1; // a capture stores packets
        stored = flow.isAlert() ? flow.flows : stored; // "repeated N times"
        records += stored;
        packets += flow.packets;
        long sent = flow.download == null || flow.isAlert() ? flow.bytes : flow.download.bytes();
        bytes += sent;
        scaledPackets = LongMath.saturatedAdd(scaledPackets, flow.scaledPackets());
        scaledBytes = LongMath.saturatedAdd(scaledBytes, flow.isFlow() ? flow.scaledBytes() : sent);
        if ((packets | bytes) < 0) {
          throw new BadInputException(
              reader.place(),
              "the packets or bytes add up to 2^63 or more",
              "inspect fewer files at once, or check the exporter's counters");
        }
        tcp += flow.protocol == FlowRecord.TCP ? stored : 0;
        udp += flow.protocol == FlowRecord.UDP ? stored : 0;
        if (flow.has(FlowRecord.DST_PORT)) {
          ports.set(flow.dstPort);
        }
      }
      skipped += reader.skipped();
      warnings.addAll(reader.warnings());
      return flowEvents;
    }

    void add(PlainText text, TableOptions options) throws BadInputException {
      if (!options.namesColumns()
          && text.resemblesVector()
          && (options.exactKeys() || !text.listsAddresses())) {
        PlainText.Vector vector = text.asVector();
        formats.add("vector");
        vector.values().forEach(this::addPlain);
        warnings.addAll(vector.warnings());
      } else {
        formats.add("table");
        keys.beginFile();
        PlainText.Remarks table =
            text.asTable(
                options,
                row -> {
                  records += keys.add(row.key(), options) ? 1 : 0;
                  plainTotal = plainTotal.add(BigInteger.valueOf(row.weight()));
                });
        warnings.addAll(table.warnings());
      }
    }

    void addKeys(Source source, FlowReader reader, TableOptions options) throws BadInputException {
      formats.add(source.formatName());
      keys.beginFile();
      for (FlowRecord line = new FlowRecord(); reader.next(line); ) {
        var unused = keys.add(line.key, options);
        addPlain(line.flows);
        addTimes(line);
      }
      skipped += reader.skipped();
      warnings.addAll(reader.warnings());
    }

    private void addTimes(FlowRecord record) {
      if (record.startMillis > 0) {
        first = Math.min(first, record.startMillis);
        last = Math.max(last, record.endMillis);
      }
    }

    private void addPlain(long value) {
      records++;
      plainTotal = plainTotal.add(BigInteger.valueOf(value));
    }

    Inspection inspection() {
      return new Inspection(
          String.join("+", formats),
          records,
          packets,
          bytes,
          scaledPackets,
          scaledBytes,
          tcp,
          udp,
          ports.cardinality(),
          skipped,
          plainTotal,
          keys.kinds(),
          keys.respelled(),
          last == 0 ? null : Instant.ofEpochMilli(first),
          last == 0 ? null : Instant.ofEpochMilli(last),
          List.copyOf(warnings));
    }
  }
}
