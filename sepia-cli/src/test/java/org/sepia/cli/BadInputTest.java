package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "sum, -3",
    "sum, 99999999999999999999999",
    "sum, many",
    "entropy, -3",
    "distinct, many"
  })
  void aBadValueIsNamedWithItsFileAndPlace(String protocol, String value) throws IOException {
    sepia("run " + protocol, files(folder, "1,2,3", "1,2," + value))
        .isRefused("b.csv, line 1, column 3", value);
  }

  @Test
  void aWordInAColumnDoesNotTurnVectorsIntoTables() throws IOException {
    sepia("run distinct", files(folder, "1\n2\n3\n", "1\nmany\n3\n")).isRefused("b.csv, line 2");
  }

  @Test
  void aVectorDoesNotPassForATableOfAddresses() throws IOException {
    sepia("run distinct", files(folder, "192.0.2.1,5\n192.0.2.2,5\n", "1\n0\n"))
        .isRefused("b.csv", "a.csv");
  }

  @Test
  void aBadWeightIsNamedWithItsLine() throws IOException {
    sepia("run correlate", files(folder, "192.0.2.1,1", "192.0.2.1,1\n192.0.2.2,-1"))
        .isRefused("b.csv, line 2");
  }

  @Test
  void aValueWhoseTotalCouldOverflowIsNamed() throws IOException {
    sepia("run sum", files(folder, "1,2", "1," + (1L << 61), "1,2"))
        .isRefused("b.csv, value 2", "--max-value");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sum", "entropy", "distinct"})
  void vectorsOfUnequalLengthNameBothFiles(String protocol) throws IOException {
    sepia("run " + protocol, files(folder, "1,2,3", "1,2"))
        .isRefused("b.csv: the vector has 2 values", "a.csv has 3");
  }

  @Test
  void aMissingFileIsNamed() throws IOException {
    sepia("run distinct", files(folder, "1"), folder.resolve("gone.csv"))
        .isRefused("gone.csv: there is no such file");
  }

  @Test
  void oneInputPeerIsTooFew() throws IOException {
    sepia("run sum", files(folder, "1")).isRefused("a.csv", "two or more");
  }

  @ParameterizedTest
  @CsvSource({
    "sum --privacy-peers 2, --privacy-peers: 2 is too low",
    "sum --privacy-peers 4 --threshold 2, --threshold: 2 is too high",
    "sum --privacy-peers many, --privacy-peers",
    "sum --rtt -1, --rtt",
    "sum --max-value 0, --max-value",
    "sum --feature colour, colour",
    "sum --feature dst-port --filter proto, proto",
    "sum --feature dst-port --own-prefixes 192.0.2.0/24, --own-prefixes",
    "sum --feature volume --own-prefixes z=192.0.2.0/24, no input peer is named \"z\"",
    "sum --colour, --colour",
    "entropy --q 0, q must be from 1",
    "correlate --min-peers 3, min-peers is 3",
    "average, \"average\" is not a protocol"
  })
  void aBadOptionIsNamed(String command, String message) throws IOException {
    sepia("run " + command, files(folder, "1", "1")).isRefused(message);
  }

  @Test
  void aMissingCommandListsTheChoices() {
    sepia("").isRefused("demo", "inspect");
    sepia("run").isRefused("sum", "correlate");
  }

  @Test
  void aJobTooLargeForTheHeapIsRefusedWithItsSize() throws IOException {
    sepia(
            "run correlate --max-events 60000000 --privacy-peers 9",
            files(folder, "192.0.2.1", "192.0.2.1"))
        .isRefused("need about", "MiB", "SEPIA_JAVA_OPTS=-Xmx");
  }

  @ParameterizedTest
  @ValueSource(strings = {"inspect --verbose", "run sum --verbose", "-v run sum"})
  void verboseAddsTheStackTrace(String command) {
    Invocation run = sepia(command, folder.resolve("gone"));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("\tat org.sepia");
  }
}
