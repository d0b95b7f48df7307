package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Need.CORPUS;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.source.Source;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/** Real flow files through the whole system, against the same records added up in the clear. */
@Needs(CORPUS)
class CorpusTest {
  private static final Path FOLDER = Corpus.file("nfcapd");
  private static final List<Path> FILES =
      List.of(
          FOLDER.resolve("v1-bzip2-100k-sampled.nfcapd"),
          FOLDER.resolve("v2-plain-ipfix-nat.nfcapd"),
          FOLDER.resolve("mixed-v2-lzo.nfcapd"));

  private static List<FlowRecord> flows(List<Path> files) throws BadInputException {
    List<FlowRecord> flows = new ArrayList<>();
    for (Path file : files) {
      try (Source source = Source.open(file)) {
        FlowReader reader = source.flows();
        for (FlowRecord flow = new FlowRecord(); reader.next(flow); flow = new FlowRecord()) {
          flows.add(flow);
        }
      }
    }
    return flows;
  }

  @Test
  void theEntropyOfUdpPortsIsThatOfTheCleartext() throws Exception {
    long[] bins = new long[65_536];
    flows(FILES).stream()
        .filter(flow -> flow.protocol == 17)
        .forEach(flow -> bins[flow.dstPort] += flow.flows);
    long total = Arrays.stream(bins).sum();
    double squares =
        Arrays.stream(bins).mapToDouble(bin -> Math.pow((double) bin / total, 2)).sum();

    JsonNode result =
        sepia("run entropy --json --feature dst-port --filter", "proto udp", FILES).result();

    assertThat(result.get("total").asLong()).isPositive().isEqualTo(total);
    assertThat(result.get("entropy").asDouble()).isCloseTo(1 - squares, within(1e-12));
  }

  @Test
  void volumeTakesItsDirectionFromEachPeersOwnPrefixes() throws Exception {
    long inbound =
        flows(FILES.subList(0, 1)).stream()
            .filter(flow -> flow.ipVersion == 4 && flow.protocol == 6)
            .filter(flow -> flow.dstLow < 1L << 31 && flow.srcLow >= 1L << 31)
            .mapToLong(flow -> flow.bytes)
            .sum();

    JsonNode result =
        sepia(
                "run sum --json --feature volume --own-prefixes v1-bzip2-100k-sampled=0.0.0.0/1",
                FILES)
            .result();

    List<String> labels = result.get("labels").valueStream().map(JsonNode::asText).toList();
    assertThat(result.get("values").get(labels.indexOf("bytes_tcp_in")).asLong())
        .isPositive()
        .isEqualTo(inbound);
    assertThat(result.get("values").get(labels.indexOf("bytes_total")).asLong())
        .isEqualTo(flows(FILES).stream().mapToLong(flow -> flow.bytes).sum());
  }

  @Test
  void asNumbersAreCountedExactlyUntilOneNeeds32Bits() throws Exception {
    long[] numbers = flows(FILES).stream().mapToLong(flow -> flow.srcAs).distinct().toArray();
    long small = Arrays.stream(numbers).filter(number -> number < 65_536).count();
    assertThat(small).isLessThan(numbers.length);

    JsonNode exact =
        sepia("run distinct --json --feature src-as --filter", "src as < 65536", FILES).result();
    JsonNode estimate = sepia("run distinct --json --feature src-as", FILES).result();

    assertThat(exact.get("exact").asBoolean()).isTrue();
    assertThat(exact.get("count").asLong()).isEqualTo(small);
    assertThat(estimate.get("exact").asBoolean()).isFalse();
    assertThat(estimate.get("count").asDouble())
        .isCloseTo(numbers.length, within(1 + 5 * estimate.get("standard_error").asDouble()));
  }

  @Test
  void inspectCountsWhatAnInputPeerReads() throws Exception {
    List<FlowRecord> flows = flows(FILES);
    JsonNode json = sepia("inspect --json", FILES).json();
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly(
            "format",
            "records",
            "packets",
            "bytes",
            "tcp_records",
            "udp_records",
            "distinct_dst_ports",
            "skipped");
    assertThat(json.get("records").asInt()).isEqualTo(flows.size());
    assertThat(json.get("packets").asLong())
        .isEqualTo(flows.stream().mapToLong(flow -> flow.packets).sum());
    assertThat(json.get("udp_records").asLong())
        .isEqualTo(flows.stream().filter(flow -> flow.protocol == 17).count());
  }

  @Test
  void aFileCutShortIsNamedWithItsBlock() {
    sepia("run sum --feature dst-port", FILES.get(1), FOLDER.resolve("v2-lz4-cut-short.nfcapd"))
        .isRefused("v2-lz4-cut-short.nfcapd, block");
  }
}
