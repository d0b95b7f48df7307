package org.sepia.inputpeer.internal.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.summary.TrafficSummaryTest.contents;
import static org.sepia.protocol.Input.Kind.EVENTS;
import static org.sepia.protocol.Input.Kind.VECTOR;
import static org.sepia.testsupport.Need.CORPUS;
import static org.sepia.testsupport.Need.NFDUMP;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.protocol.Input;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

class SummaryTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "v1-plain-2015-large-counters, dst-port, VECTOR, dstport, flows, proto tcp or proto udp",
    "v2-plain-ipfix-nat, src-port, VECTOR, srcport, packets, proto udp",
    "mixed-v1-lz4, dst-port, EVENTS, dstport, bytes, proto tcp",
    "mixed-v1-lz4, src-ip, EVENTS, srcip, bytes, any",
    "v2-plain-ipfix-nat, dst-ip, EVENTS, dstip, flows, port 53",
    "v1-bzip2-100k-sampled, src-as, EVENTS, srcas, packets, any",
    "v1-lzo-few-flows, dst-as, VECTOR, dstas, flows, dst port 443"
  })
  @Needs({CORPUS, NFDUMP})
  void aSummaryIsNfdumpsStatistic(
      String name, String feature, Input.Kind kind, String statistic, String count, String filter)
      throws Exception {
    Settings settings =
        new Settings(
            Feature.parse(feature), Count.parse(count), FlowFilter.parse(filter), List.of());

    assertThat(contents(Summary.read(corpus(name), kind, settings)))
        .isNotEmpty()
        .isEqualTo(nfdump(corpus(name), statistic, Count.parse(count), filter));
  }

  @Test
  @Needs(CORPUS)
  void realTrafficHasAsNumbersThatAVectorRefuses() {
    Path file = corpus("v1-lzo-few-flows");
    assertThatThrownBy(() -> Summary.read(file, VECTOR, settings("src-as")))
        .hasMessageStartingWith(file + ": a vector of AS numbers has 65,536 bins");
  }

  @Test
  @Needs(CORPUS)
  void aFolderOfFlowFilesAddsUp() throws Exception {
    Files.copy(corpus("mixed-v1-lz4"), folder.resolve("nfcapd.1"));
    Files.copy(corpus("mixed-v2-lzo"), folder.resolve("nfcapd.2"));
    Files.copy(corpus("v2-lz4-cut-short"), folder.resolve("nfcapd.current.9"));

    assertThat(contents(Summary.read(folder, VECTOR, settings("volume"))))
        .isEqualTo(Map.of("0", 2 * 518L, "7", 2 * 4815L, "14", 2 * 2_800_188L));
  }

  @Test
  @Needs(CORPUS)
  void aFlowFileWithoutFlowsIsZerosAndAWarning() throws Exception {
    Summary summary = Summary.read(corpus("v1-no-flows"), VECTOR, settings("protocol"));

    assertThat(summary.input().values()).hasSize(256).containsOnly(0);
    assertThat(summary.warnings()).singleElement().asString().endsWith("there are no flows.");
  }

  @Test
  @Needs(CORPUS)
  void trafficNeedsAFeature() {
    Path file = corpus("v1-no-flows");
    assertThatThrownBy(() -> Summary.read(file, EVENTS, Settings.PLAIN))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("add --feature");
  }

  @Test
  void plainFilesTakeNoTrafficOptions() throws Exception {
    Path file = write("v", "1,2");
    Map<String, Settings> options =
        Map.of(
            "a feature", settings("dst-port"),
            "--filter", new Settings(null, Count.FLOWS, FlowFilter.parse("any"), List.of()),
            "--count", new Settings(null, Count.BYTES, null, List.of()));
    options.forEach(
        (option, settings) ->
            assertThatThrownBy(() -> Summary.read(file, VECTOR, settings))
                .hasMessageStartingWith(file + ": " + option + " applies to traffic"));
  }

  @Test
  void anEmptyFileIsATableButNeitherAVectorNorTraffic() throws Exception {
    Path file = write("empty", "");

    assertThat(Summary.read(file, EVENTS, Settings.PLAIN).input().events()).isEmpty();
    assertThatThrownBy(() -> Summary.read(file, VECTOR, Settings.PLAIN))
        .hasMessageContaining("holds no values");
    assertThatThrownBy(() -> Summary.read(file, EVENTS, settings("src-ip")))
        .hasMessageContaining("the file is empty");
  }

  @Test
  void aFolderOfVectorsAddsUpIfTheirLengthsAgree() throws Exception {
    write("a", "1,2,3");
    write("b", "count\n10\n20\n30");
    Summary summary = Summary.read(folder, VECTOR, Settings.PLAIN);
    assertThat(summary.input().values()).containsExactly(11, 22, 33);
    assertThat(summary.warnings()).hasSize(1);

    Path odd = write("c", "1,2");
    assertThatThrownBy(() -> Summary.read(folder, VECTOR, Settings.PLAIN))
        .hasMessageStartingWith(odd + ": the vector has 2 values, but that in");
    write("c", "0," + (1L << 62) + ",0");
    assertThatThrownBy(() -> Summary.read(folder, VECTOR, Settings.PLAIN))
        .hasMessageStartingWith(odd + ", value 2: ");
  }

  @Test
  void spellingsOfOneAddressAddUpAcrossRowsAndFiles() throws Exception {
    write("a", "2001:DB8::1,1\n2001:db8:0:0:0:0:0:1,2\n80,0");
    write("b", "2001:0db8::0001,4");
    assertThat(contents(Summary.read(folder, EVENTS, Settings.PLAIN)))
        .isEqualTo(Map.of("2001:db8::1", 7L, "80", 0L));

    Path huge = write("c", "a,1\n2001:db8::1," + (1L << 62));
    assertThatThrownBy(() -> Summary.read(folder, EVENTS, Settings.PLAIN))
        .hasMessageStartingWith(huge + ", line 2: the weights of");
    write("c", "€".repeat(1000) + ",1");
    assertThatThrownBy(() -> Summary.read(folder, EVENTS, Settings.PLAIN))
        .hasMessageStartingWith(huge + ", line 1: the key is longer");
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }

  private static Settings settings(String feature) throws BadInputException {
    return new Settings(Feature.parse(feature), Count.FLOWS, null, List.of());
  }

  private static Path corpus(String name) {
    return Corpus.file("nfcapd/" + name + ".nfcapd");
  }

  private static Map<String, Long> nfdump(Path file, String statistic, Count count, String filter)
      throws IOException, InterruptedException {
    Process nfdump =
        NFDUMP
            .command("-r", file, "-6", "-s", statistic, "-n", 0, "-o", "csv", filter)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    String output = new String(nfdump.getInputStream().readAllBytes(), UTF_8);
    assertThat(nfdump.waitFor()).isZero();
    // After two times, a duration and a protocol come the value, and each count with its share.
    int column = Map.of(Count.FLOWS, 5, Count.PACKETS, 7, Count.BYTES, 9).get(count);
    Map<String, Long> totals = new TreeMap<>();
    output
        .lines()
        .filter(line -> line.matches("\\d{4}-.*"))
        .map(Splitter.on(',').trimResults()::splitToList)
        .forEach(row -> totals.put(row.get(4), Long.parseLong(row.get(column))));
    return totals;
  }
}
