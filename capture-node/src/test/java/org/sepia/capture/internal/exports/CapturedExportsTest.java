package org.sepia.capture.internal.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CORPUS;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

class CapturedExportsTest {
  private record Read(List<FlowRecord> flows, CapturedExports reader) {
    long sum(ToLongFunction<FlowRecord> counter) {
      return flows.stream().mapToLong(counter).sum();
    }
  }

  private static Read read(Bytes capture) throws BadInputException {
    CapturedExports reader =
        new CapturedExports("a.pcap", capture.stream(), ExportOptions.DEFAULT, new RunningTotals());
    List<FlowRecord> flows = new ArrayList<>();
    for (FlowRecord flow = new FlowRecord(); reader.next(flow); flow = new FlowRecord()) {
      flows.add(flow);
    }
    return new Read(flows, reader);
  }

  private static Read read(String name) throws IOException, BadInputException {
    return read(new Bytes().add(Files.readAllBytes(Corpus.file(name))));
  }

  private static List<List<String>> rows(String table) throws IOException {
    return Files.readAllLines(Corpus.file(table)).stream()
        .skip(1)
        .map(Splitter.on('\t')::splitToList)
        .toList();
  }

  /** An empty cell has no trustworthy value. */
  private static void assertCells(List<String> row, int first, long... found) {
    for (int i = 0; i < found.length; i++) {
      assertThat(row.get(first + i))
          .as("%s, column %d", row.get(0), first + i)
          .isIn("", Long.toString(found[i]));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"netflow5", "netflow9", "ipfix", "sflow"})
  @Needs(CORPUS)
  void everyFileGivesItsExpectedTotals(String format) throws Exception {
    List<List<String>> rows =
        rows("expected.tsv").stream().filter(row -> row.get(0).startsWith(format)).toList();
    assertThat(rows).isNotEmpty();
    for (List<String> row : rows) {
      Read read = read(row.get(0));
      assertCells(
          row,
          1,
          read.flows().size(),
          read.sum(flow -> flow.packets),
          read.sum(flow -> flow.bytes),
          read.sum(flow -> flow.protocol == 6 ? 1 : 0),
          read.sum(flow -> flow.protocol == 17 ? 1 : 0),
          read.flows().stream()
              .filter(FlowRecord::hasPorts)
              .map(flow -> flow.dstPort)
              .distinct()
              .count());
      assertThat(read.reader().formats()).containsExactly(format);
      assertThat(read.reader().problems().count(ExportProblem.MALFORMED)).as(row.get(0)).isZero();
    }
  }

  @Test
  @Needs(CORPUS)
  void everySampledFileGivesItsScaledTotals() throws Exception {
    List<List<String>> rows = rows("expected-scaled.tsv");
    assertThat(rows).isNotEmpty();
    for (List<String> row : rows) {
      Read read = read(row.get(0));
      assertCells(row, 2, read.sum(FlowRecord::scaledPackets), read.sum(FlowRecord::scaledBytes));
      assertThat(
              read.flows().stream()
                  .map(flow -> Long.toString((long) flow.samplingRate))
                  .distinct()
                  .sorted()
                  .collect(Collectors.joining(",")))
          .isEqualTo(row.get(1));
    }
  }

  @Test
  @Needs(CORPUS)
  void pitfall02DataBeforeItsTemplateIsSkippedAndReported() throws Exception {
    Read read = read("ipfix/openbsd-pflow-data-first.pcap");
    assertThat(read.flows()).hasSize(26);
    assertThat(read.reader().skipped()).isEqualTo(1);
    assertThat(read.reader().warnings())
        .contains("a.pcap: sets of records that came before their template: 1.");
  }

  @Test
  @Needs(CORPUS)
  void pitfall03ZerosAfterTheLastSetAreNoDamage() throws Exception {
    Read read = read("netflow9/paloalto-zero-filled.pcap");
    assertThat(read.flows()).hasSize(1);
    assertThat(read.reader().skipped()).isZero();
  }

  @Test
  @Needs(CORPUS)
  void pitfall09AFirewallsTeardownDoesNotCountItsUpdateAgain() throws Exception {
    Read read = read("netflow9/cisco-asa-nsel.pcap");
    assertThat(read.sum(flow -> flow.packets)).isZero();
    assertThat(read.sum(flow -> flow.bytes)).isEqualTo(1131);
    assertThat(read.sum(FlowRecord::scaledBytes)).isEqualTo(1131 - 3 * 81 - 3 * 69 - 75);
  }

  @Test
  @Needs(CORPUS)
  void pitfall10TotalCountersAndFrameSectionsStandInForDeltas() throws Exception {
    Read totals = read("ipfix/yaf-biflow.pcap");
    assertThat(totals.sum(flow -> flow.bytes)).isEqualTo(304);
    assertThat(totals.reader().problems().count(ExportProblem.REVERSE_COUNTERS)).isEqualTo(2);
    assertThat(read("ipfix/juniper-frame-section.pcap").flows())
        .singleElement()
        .matches(flow -> flow.hasPorts() && flow.bytes == 96);
  }

  @Test
  void fragmentsAreJoinedInAnyOrderAndAMissingOneIsCounted() throws Exception {
    Bytes whole = Bytes.udp(9999, ExportMessages.netflow5(0, 0, 30));
    Bytes first = Bytes.ipv4(17, 0x2000, whole.part(0, 800));
    Bytes last = Bytes.ipv4(17, 100, whole.part(800, whole.size()));

    Read joined = read(Bytes.pcap(101, last, first));
    assertThat(joined.flows()).hasSize(30);
    assertThat(joined.reader().skipped()).isZero();
    assertThat(read(Bytes.pcap(101, first)).reader().skipped()).isEqualTo(1);
  }

  @Test
  void recordsLostToTheSnapLengthAreCounted() throws Exception {
    Bytes frame = Bytes.ipv4(17, 0, Bytes.udp(2055, ExportMessages.netflow5(0, 0, 30)));
    Read read = read(Bytes.pcap(101, frame.part(0, 200)));
    assertThat(read.flows()).hasSize(3);
    assertThat(read.reader().skipped()).isEqualTo(27);
  }

  @Test
  @Needs(CORPUS)
  void aCaptureWithoutExportsIsRefused() {
    assertThatThrownBy(() -> read("pcap/mixed-snaplen96.pcap"))
        .hasMessageContaining("leave out --exports");
  }
}
