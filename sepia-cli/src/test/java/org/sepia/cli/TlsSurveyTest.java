package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Need.CORPUS;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.inputpeer.internal.feed.JobInputs;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.protocol.Key;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

@Needs(CORPUS)
class TlsSurveyTest {
  @TempDir Path folder;

  private static List<Path> captures() {
    return Stream.of(
            "tls-ecdsa-certificate", "tls-expired-certificate", "tls13-no-visible-certificate")
        .map(name -> Corpus.file("pcap/" + name + ".pcap"))
        .toList();
  }

  private static Map<String, Long> sum(String options, String... more) throws IOException {
    JsonNode result = sepia("run sum --json " + options, List.of(more), captures()).result();
    Map<String, Long> bins = new HashMap<>();
    for (int i = 0; i < result.get("values").size(); i++) {
      bins.put(result.get("labels").get(i).asText(), result.get("values").get(i).asLong());
    }
    return Maps.filterValues(bins, count -> count > 0);
  }

  @Test
  void aSumHasLabelledBinsAndCountsHiddenCertificatesAsSuch() throws IOException {
    assertThat(sum("--feature tls-key"))
        .isEqualTo(Map.of("rsa-2048", 2L, "ec-384", 1L, "hidden-tls13", 1L));
  }

  @Test
  void aFilterSeesAHandshakeAsAFlowFromClientToServer() throws IOException {
    assertThat(sum("--feature tls-version --filter", "dst port 443"))
        .isEqualTo(Map.of("tls1.0", 2L, "tls1.2", 1L, "tls1.3", 1L));
    assertThat(sum("--feature tls-version --filter", "src port 443")).isEmpty();
  }

  @Test
  void aCertificateThatTwoMembersSawIsAnEvent() throws IOException {
    List<Path> captures = new ArrayList<>(captures());
    captures.add(Files.copy(captures.get(0), folder.resolve("copy.pcap")));
    JsonNode listed = sepia("inspect --tls --json", captures.get(0)).json();
    JsonNode events = sepia("run correlate --json --feature tls-fingerprint", captures).result();
    assertThat(events.findValuesAsText("key"))
        .containsExactly("sha256:" + listed.findValue("sha256").asText());
  }

  @Test
  void inspectListsEachHandshake() throws IOException {
    assertThat(sepia("inspect --tls --json", captures()).json().findValuesAsText("visibility"))
        .containsExactly("visible", "visible", "visible", "hidden-tls13");
    assertThat(sepia("inspect --tls", captures()).text())
        .hasLineCount(5)
        .contains("expired", "x25519kyber768draft00");
    assertThat(
            sepia("inspect --tls --json", Corpus.file("pcap/vlan-mpls.pcap"))
                .json()
                .get("handshakes"))
        .isEmpty();
  }

  @Test
  void whatCannotBeSurveyedIsRefused() throws IOException {
    List<Path> tables = files(folder, "1,2", "1,2", "1,2");
    sepia("inspect --tls", tables).isRefused("packets are needed");
    sepia("inspect --tls --trust-store", tables.get(0), captures()).isRefused("roots in PEM");
    sepia("inspect --trust-store", tables.get(0), captures()).isRefused("add --tls");
    sepia("run sum --feature tls-key --count bytes", captures()).isRefused("count handshakes");
    sepia("run sum --feature tls-keys", captures()).isRefused("tls-key, tls-signature");
    sepia("run sum --feature volume --count handshakes", captures()).isRefused("of flows");
  }

  @Test
  void aFederationsDefaultBoundsFitEachFeature() throws Exception {
    FederationFolder setup = FederationFolder.in(folder);
    for (Attribute feature : EnumSet.range(Attribute.TLS_VERSION, Attribute.TLS_FINGERPRINT)) {
      checkFits(setup, feature);
    }
  }

  private static void checkFits(FederationFolder setup, Attribute feature) throws Exception {
    JobTerms events = job(setup, "top-" + feature, "top-k", feature.toString());
    assertThat(read(List.of(events), new NeverShare(List.of())).shared(events).events())
        .isNotEmpty();
    assertThat(
            sepia("explain top-" + feature + " -c", setup.home("a")).text().replaceAll("\\s+", " "))
        .contains("the number of its TLS handshakes")
        .doesNotContain("grouped by tls-");
    if (feature != Attribute.TLS_FINGERPRINT) {
      assertThat(
              job(setup, "sum-" + feature, "sum", feature.toString())
                  .layout()
                  .job()
                  .bounds()
                  .labels())
          .isEqualTo(new FeatureSpec.Whole(feature).shape().labels());
    }
  }

  @Test
  void jobsOverFlowsAndHandshakesShareACaptureAndANeverShareList() throws Exception {
    FederationFolder setup = FederationFolder.in(folder);
    List<JobTerms> jobs =
        List.of(
            job(setup, "servers", "top-k", "dst-ip+tls-version"),
            job(setup, "kinds", "top-k", "protocol"));
    Reading all = read(jobs, new NeverShare(List.of()));
    Set<Key> servers = all.shared(jobs.get(0)).events().keySet();
    assertThat(all.shared(jobs.get(0)).events().values()).containsExactly(1L, 1L);
    assertThat(all.shared(jobs.get(1)).events()).isEqualTo(Map.of(Key.of(6), 4L));
    Key first = servers.iterator().next();
    Prefix hidden = Prefix.parse(first.toString().replaceAll("\\+.*", ""));
    assertThat(read(jobs, new NeverShare(List.of(hidden))).shared(jobs.get(0)).events())
        .hasSize(1)
        .doesNotContainKey(first);
  }

  @Test
  void aMemberSubmitsACaptureAndNothingElse() throws Exception {
    FederationFolder setup = FederationFolder.in(folder);
    setup.federation("add --job keys protocol=sum feature=tls-key data=tap").text();
    String submit = "submit --dry-run --data tap --window " + setup.edition().effective();

    assertThat(sepia(submit, "-c", setup.home("a"), captures().get(1)).text())
        .containsPattern("rsa-2048 +2\\b");
    sepia(submit, "-c", setup.home("a"), Corpus.file("nfcapd/mixed-v2-lzo.nfcapd"))
        .isRefused("not a capture");
    sepia(
            submit.replace("tap", "flows"),
            "-c",
            setup.home("a"),
            Corpus.file("nfcapd/v1-no-flows.nfcapd"))
        .isRefused("no record came");
  }

  private static Reading read(List<JobTerms> jobs, NeverShare neverShare) throws BadInputException {
    jobs.forEach(JobSettings::check);
    JobInputs inputs =
        new JobInputs(
            jobs, List.of(), neverShare, NetworkContext.NONE, List.of(), TableOptions.DEFAULT);
    inputs.summaries().addFiles(captures().get(1), null);
    return inputs.finish("capture");
  }

  private static JobTerms job(FederationFolder setup, String name, String protocol, String feature)
      throws Exception {
    setup
        .federation(
            "add --job %s protocol=%s data=tap feature=%s".formatted(name, protocol, feature))
        .text();
    return setup.edition().jobs().stream()
        .filter(job -> job.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
