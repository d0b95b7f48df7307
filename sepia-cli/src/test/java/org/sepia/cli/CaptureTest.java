package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Need.CORPUS;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/** Real captures through {@code capture}, {@code classify} and the feature {@code application}. */
@Needs(CORPUS)
class CaptureTest {
  private static final List<String> LABELS =
      List.of(
          "amazon",
          "dns-over-https",
          "ethereum",
          "netflix",
          "opera-vpn",
          "webex",
          "whatsapp",
          "unknown");
  private static final List<Path> APPS =
      LABELS.stream().limit(7).map(label -> Corpus.file("apps/" + label + ".pcap")).toList();

  private final Path folder;
  private final Path model;

  CaptureTest(@TempDir Path folder) {
    this.folder = folder;
    model = folder.resolve("apps.model");
  }

  private JsonNode train() throws IOException {
    return sepia("classify train --json --out", model, APPS).json();
  }

  private List<Long> mix(Path capture) throws IOException {
    JsonNode shares =
        sepia("capture --json --model", model, "--read", capture).json().get("applications");
    return shares.valueStream().map(share -> share.get("flows").asLong()).toList();
  }

  @Test
  void everyCaptureHasTheTotalsOfTsharkInOneLaneOrThree() throws IOException {
    List<String> rows =
        Files.readAllLines(Corpus.file("expected.tsv")).stream()
            .filter(row -> row.matches("(pcap|pcapng|apps)/.*"))
            .toList();
    assertThat(rows).hasSizeGreaterThan(20);
    for (String row : rows) {
      List<String> expected = Splitter.on('\t').splitToList(row);
      Path file = Corpus.file(expected.get(0));
      JsonNode seen = sepia("inspect --json", file).json();
      assertThat(
              Stream.of(
                      "records",
                      "packets",
                      "bytes",
                      "tcp_records",
                      "udp_records",
                      "distinct_dst_ports")
                  .map(key -> seen.get(key).asText()))
          .as(row)
          .isEqualTo(expected.subList(1, 7));
      JsonNode one = sepia("capture --json --table-size 4096 --lanes 1 --read", file).json();
      JsonNode three = sepia("capture --json --table-size 4096 --lanes 3 --read", file).json();
      assertThat(three.get("packets")).as(row).isEqualTo(seen.get("packets"));
      assertThat(three.get("bytes")).as(row).isEqualTo(seen.get("bytes"));
      assertThat(three.get("flows")).as(row).isEqualTo(one.get("flows"));
    }
  }

  @Test
  void aCaptureCutShortAndAFullTableAreTold() throws IOException {
    Path cut =
        Files.write(
            folder.resolve("cut.pcap"),
            Arrays.copyOf(Files.readAllBytes(Corpus.file("pcap/mixed-snaplen96.pcap")), 200_001));
    Invocation run = sepia("capture --json --table-size 16 --lanes 1 --read", cut);
    assertThat(run.json().get("evictions").asLong()).isPositive();
    assertThat(run.err())
        .contains("cut short", run.json().get("frames") + " whole frames", "raise --table-size");
  }

  @Test
  void trainingIsRepeatableAndEvaluatesOnTheFlowsItDidNotSee() throws IOException {
    JsonNode trained = train();
    assertThat(trained.get("model").asText())
        .isEqualTo(Hashing.sha256().hashBytes(Files.readAllBytes(model)).toString());
    assertThat(
            sepia("classify train --json --out", folder.resolve("again"), Lists.reverse(APPS))
                .json())
        .isEqualTo(trained);
    assertThat(sepia("classify evaluate --json --model", model, APPS).json()).isEqualTo(trained);
    long all =
        sepia("classify evaluate --json --all --model", model, APPS).json().get("flows").asLong();
    long learnt =
        Invocation.tree(Files.readString(model)).findValues("flows").stream()
            .mapToLong(JsonNode::asLong)
            .sum();
    assertThat(trained.get("flows").asLong()).isPositive().isEqualTo(all - learnt);
    assertThat(trained.get("correct").asLong()).isGreaterThan(trained.get("flows").asLong() / 2);
    // One of its 61 clients retransmits.
    JsonNode vpn =
        sepia("classify evaluate --json --all --model", model, Corpus.file("apps/opera-vpn.pcap"))
            .json();
    assertThat(vpn.get("correct").asLong()).isGreaterThan(100);
  }

  @Test
  void theJointMixIsTheSumOfEachCapturesOwn() throws IOException {
    train();
    long[] expected = new long[LABELS.size()];
    for (Path capture : APPS.subList(0, 3)) {
      List<Long> own = mix(capture);
      Arrays.setAll(expected, i -> expected[i] + own.get(i));
    }
    JsonNode sum =
        sepia("run sum --json --feature application --model", model, APPS.subList(0, 3)).result();
    assertThat(sum.get("labels").valueStream().map(JsonNode::asText)).isEqualTo(LABELS);
    assertThat(sum.get("values").valueStream().map(JsonNode::asLong))
        .isEqualTo(Longs.asList(expected));
    assertThat(
            sepia("run top-k --feature application+dst-port --model", model, APPS.subList(0, 3))
                .text())
        .contains("dns-over-https+443");
  }

  @Test
  void aJobNamesItsModelByHash() throws Exception {
    String hash = train().get("model").asText();
    FederationFolder setup = FederationFolder.in(folder);
    String job = "add --job mix protocol=sum feature=application";
    setup.federation(job).isRefused("SHA-256 of its model");
    setup.federation(job + " model=" + hash).isRefused("needs the model's labels");
    setup.federation(job + " model=" + hash + " labels=" + String.join(",", LABELS)).text();
    assertThat(sepia("explain mix -f", setup.file()).text()).contains(hash);
    Files.writeString(
        setup.home("a").resolve(PeerFile.NAME),
        "\n[data.flows]\nmodels = ['../apps.model']\n",
        StandardOpenOption.APPEND);
    as(setup, "approve mix ports").text();
    String submit = "submit --dry-run --data flows --window " + setup.edition().effective();
    assertThat(as(setup, submit, APPS.get(2)).text())
        .containsPattern("ethereum +" + mix(APPS.get(2)).get(2) + "\\b");
    Files.writeString(model, "\n", StandardOpenOption.APPEND);
    Invocation changed = as(setup, submit, APPS.get(2));
    assertThat(changed.err()).contains("none of this peer's models has the SHA-256 " + hash);
    assertThat(changed.text()).contains("ports:").doesNotContain("mix:");
  }

  private static Invocation as(FederationFolder setup, String words, Object... more) {
    return sepia(words, "--config", setup.home("a"), List.of(more));
  }

  @Test
  void misuseIsRefused() throws IOException {
    train();
    Path flows = Corpus.file("nfcapd/mixed-v2-lzo.nfcapd");
    sepia("capture").isRefused("--read FILE or --interface NAME");
    sepia("capture --read", flows).isRefused("not a capture");
    sepia("capture --lanes 0 --read", APPS.get(0)).isRefused("--lanes");
    sepia("capture --model", APPS.get(0), "--read", APPS.get(0)).isRefused("not a model");
    sepia("classify train --out", model, APPS).isRefused("it exists");
    sepia("classify train --out", folder.resolve("m"), "unknown=" + APPS.get(0))
        .isRefused("LABEL=FILE");
    sepia("run sum --feature application", APPS).isRefused("add --model");
    sepia("run sum --feature dst-port --model", model, APPS)
        .isRefused("only --feature application");
    sepia("run sum --feature application --model", model, flows, APPS).isRefused("not a capture");
  }
}
