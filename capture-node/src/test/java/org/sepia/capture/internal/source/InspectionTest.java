package org.sepia.capture.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CORPUS;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

class InspectionTest {
  @TempDir Path folder;

  @Test
  @Needs(CORPUS)
  void nfcapdTotalsAreTheExpectedOnes() throws Exception {
    List<List<String>> rows =
        expected()
            .filter(row -> row.get(0).startsWith("nfcapd/") && !row.get(1).isEmpty())
            .toList();
    assertThat(rows).isNotEmpty();
    for (List<String> row : rows) {
      Inspection seen = inspect(Corpus.file(row.get(0)));
      Stream<Number> totals =
          Stream.of(
              seen.records(),
              seen.packets(),
              seen.bytes(),
              seen.tcpRecords(),
              seen.udpRecords(),
              seen.distinctDstPorts());
      assertThat(totals.map(String::valueOf)).as(row.get(0)).isEqualTo(row.subList(1, 7));
      assertThat(seen.format()).isEqualTo("nfcapd");
      assertThat(seen.skipped()).isZero();
    }
  }

  @Test
  @Needs(CORPUS)
  void pitfall14AFileCutShortIsRefusedThoughNfdumpExitsHappily() {
    Path file = Corpus.file("nfcapd/v2-lz4-cut-short.nfcapd");
    assertThatThrownBy(() -> inspect(file))
        .hasMessageStartingWith(file + ", block 1 at byte 40: the file is cut short at byte 5559");
  }

  @Test
  @Needs(CORPUS)
  void pitfall15WhatNfdumpStoredIsNeverScaledAgain() throws Exception {
    for (String name :
        List.of(
            "nfcapd/v1-bzip2-100k-sampled.nfcapd",
            "nfcapd/v2-zstd-100k-sampled.nfcapd",
            "nfdump-text/mixed-1.7.8.json")) {
      List<String> row =
          expected().filter(each -> each.get(0).equals(name)).findAny().orElseThrow();
      Inspection seen = inspect(Corpus.file(name));
      assertThat(Stream.of(seen.scaledPackets(), seen.scaledBytes()).map(String::valueOf))
          .as(name)
          .isEqualTo(row.subList(2, 4));
    }
  }

  @Test
  @Needs(CORPUS)
  void aCaptureIsReadAsPacketsWithTheExpectedTotals() throws Exception {
    List<List<String>> rows =
        expected().filter(r -> r.get(0).matches("(pcap|pcapng|apps)/.*")).toList();
    assertThat(rows).isNotEmpty();
    for (List<String> row : rows) {
      Inspection found = inspect(Corpus.file(row.get(0)));
      assertThat(found.format()).isIn("pcap", "pcapng");
      assertThat(
              Stream.of(
                      found.records(),
                      found.packets(),
                      found.bytes(),
                      found.tcpRecords(),
                      found.udpRecords(),
                      (long) found.distinctDstPorts())
                  .map(String::valueOf))
          .as(row.get(0))
          .containsExactlyElementsOf(row.subList(1, 7));
      assertThat(found.warnings()).isEmpty();
    }
  }

  @Test
  @Needs(CORPUS)
  void pitfall14AFolderAddsUpItsFinishedFilesWhateverTheirNames() throws Exception {
    Path flows = Corpus.file("nfcapd/mixed-v2-lz4.nfcapd");
    Files.copy(flows, folder.resolve("misnamed.csv"));
    Files.copy(flows, Files.createDirectories(folder.resolve("2024/03")).resolve("nfcapd.1"));
    Files.copy(flows, Files.createDirectories(folder.resolve(".old")).resolve("nfcapd.0"));
    Files.copy(flows, folder.resolve("nfcapd.current.4711"));
    Files.writeString(folder.resolve(".nfstat"), "first=1");

    Inspection once = inspect(flows);
    Inspection all = inspect(folder);
    assertThat(all.records()).isEqualTo(2 * once.records());
    assertThat(all.distinctDstPorts()).isEqualTo(once.distinctDstPorts());
  }

  @Test
  void plainFilesShowTheirKindSizeAndTotal() throws Exception {
    Inspection vector = inspect(Files.writeString(folder.resolve("v"), "1 2 3"));
    Inspection table = inspect(Files.writeString(folder.resolve("t"), "80,5\n443,2\n80,1"));

    assertThat(vector.format() + vector.records() + "/" + vector.plainTotal())
        .isEqualTo("vector3/6");
    assertThat(table.format() + table.records() + "/" + table.plainTotal()).isEqualTo("table2/8");
    assertThat(inspect(folder).format()).isEqualTo("table+vector");
  }

  @Test
  void whatCannotBeReadIsNamed() throws Exception {
    assertThatThrownBy(() -> inspect(folder))
        .hasMessageStartingWith(folder + ": the folder holds no");
    Path file = folder.resolve("absent");
    assertThatThrownBy(() -> inspect(file))
        .hasMessageStartingWith(file + ": there is no such file");
    Files.write(file, new byte[] {'a', '\n', 'b', 1, 2, 3});
    assertThatThrownBy(() -> inspect(file)).hasMessageStartingWith(file + ", line 2, character 2");
    Files.write(file, new byte[] {(byte) 0xfd, '7', 'z', 'X', 'Z', 0});
    assertThatThrownBy(() -> inspect(file)).hasMessageContaining("decompress it first");
    Files.createSymbolicLink(folder.resolve("loop"), folder);
    assertThatThrownBy(() -> inspect(folder)).hasMessageContaining("loop: this link leads back");
  }

  private static Inspection inspect(Path input) throws BadInputException {
    return Inspection.of(List.of(input));
  }

  private static Stream<List<String>> expected() throws Exception {
    return Files.readAllLines(Corpus.file("expected.tsv")).stream()
        .skip(1)
        .map(Splitter.on('\t')::splitToList);
  }
}
