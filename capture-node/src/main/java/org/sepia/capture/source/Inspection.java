package org.sepia.capture.source;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.sepia.capture.BadInputException;
import org.sepia.capture.flow.FlowReader;
import org.sepia.capture.flow.FlowRecord;
import org.sepia.capture.plain.PlainText;

/**
 * What an input peer would read from some files, added up.
 *
 * @param format {@code nfcapd}, {@code vector} or {@code table}; several are joined by "+"
 * @param records stored flow records, values of a vector, or differently spelled keys of a table
 * @param packets the sum of the flows' forward packet counters
 * @param bytes the sum of the flows' forward byte counters
 * @param distinctDstPorts over TCP and UDP records together
 * @param skipped records that held traffic but could not be read
 * @param plainTotal the sum of the values of vectors and the weights of tables
 * @param warnings sentences on lines of plain files whose role was inferred
 */
public record Inspection(
    String format,
    long records,
    long packets,
    long bytes,
    long tcpRecords,
    long udpRecords,
    int distinctDstPorts,
    long skipped,
    BigInteger plainTotal,
    List<String> warnings) {

  /** Reads every file, and every folder as {@link Source#filesOf} lists it. */
  public static Inspection of(List<Path> inputs) throws BadInputException {
    Totals totals = new Totals();
    for (Path input : inputs) {
      for (Path file : Source.filesOf(input)) {
        try (Source source = Source.open(file)) {
          if (source.format() == Format.PLAIN) {
            totals.add(source.plain());
          } else {
            totals.add(source.format(), source.flows());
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
    private long records;
    private long packets;
    private long bytes;
    private long tcp;
    private long udp;
    private long skipped;
    private BigInteger plainTotal = BigInteger.ZERO;

    void add(Format format, FlowReader reader) throws BadInputException {
      formats.add(format.toString());
      FlowRecord flow = new FlowRecord();
      while (reader.next(flow)) {
        records++;
        packets += flow.packets;
        bytes += flow.bytes;
        if ((packets | bytes) < 0) {
          throw new BadInputException(
              reader.place(),
              "the packets or bytes add up to 2^63 or more",
              "inspect fewer files at once, or check the exporter's counters");
        }
        tcp += flow.protocol == FlowRecord.TCP ? 1 : 0;
        udp += flow.protocol == FlowRecord.UDP ? 1 : 0;
        if (flow.hasPorts()) {
          ports.set(flow.dstPort);
        }
      }
      skipped += reader.skipped();
    }

    void add(PlainText text) throws BadInputException {
      if (text.resemblesVector()) {
        PlainText.Vector vector = text.asVector();
        formats.add("vector");
        vector.values().forEach(this::addPlain);
        warnings.addAll(vector.warnings());
      } else {
        PlainText.Table table = text.asTable();
        formats.add("table");
        table.rows().forEach(row -> addPlain(row.weight()));
        warnings.addAll(table.warnings());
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
          tcp,
          udp,
          ports.cardinality(),
          skipped,
          plainTotal,
          List.copyOf(warnings));
    }
  }
}
