package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.FederationFolder.edit;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.federation.internal.config.MemberCard;
import org.sepia.federation.internal.edition.Edition;

class FederationCommandTest {
  @TempDir Path folder;

  @Test
  void aFileCanBeBuiltOneCardAtATime() throws IOException {
    FederationFolder setup = new FederationFolder(folder);
    assertThat(setup.federation("init x").text()).contains("needs 3 more privacy peers");
    setup.federation("add --job v protocol=sum feature=volume").text();
    setup.federation("check").isRefused("needs 3 privacy peers");
    for (String name : List.of("z", "y", "x")) {
      setup.federation("add", setup.keygen(name, "--address", name + ".example.org")).text();
    }
    assertThat(setup.edition().privacyPeers()).containsExactly("x", "y", "z");
    Invocation check = setup.federation("check --json");
    assertThat(check.json().at("/members/0/address").asText()).isEqualTo("x.example.org:7441");
    assertThat(check.err()).contains("survives no outage", "needs 3 input peers and there are 0");
    setup.federation("init x").isRefused("never overwritten");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"sum", "entropy", "distinct", "correlate", "top-k", "intersection", "union"})
  void everyFeatureHasDefaultBoundsThatInputPeersAccept(String protocol) throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    List<String> features = Lists.newArrayList("src-port", "protocol", "dst-as", "src-ip/16");
    features.addAll(protocol.equals("sum") ? List.of("volume") : List.of("src-ip", "dst-ip/28/64"));
    StringBuilder text = new StringBuilder(Files.readString(setup.file()));
    int jobs = 2;
    for (String feature : features) {
      for (String count :
          feature.equals("volume") ? List.of("flows") : List.of("flows", "packets", "bytes")) {
        text.append(
            "[jobs.j%s]\nprotocol='%s'\nfeature='%s'\ncount='%s'\n"
                .formatted(jobs++, protocol, feature, count));
      }
    }
    Files.writeString(setup.file(), text);
    assertThat(setup.federation("check --json").json().get("jobs")).hasSize(jobs);
  }

  @Test
  void aFederationStartsInTheLatestFormatOrMovesToIt() throws IOException {
    FederationFolder setup = FederationFolder.in(folder.resolve("new"));
    assertThat(setup.federation("check --json").json().get("format").asInt()).isEqualTo(2);

    FederationFolder old = new FederationFolder(folder);
    List<Path> cards =
        Stream.of("pp1", "pp2", "pp3")
            .map(name -> setup.home(name).resolve(name + ".card"))
            .toList();
    old.federation("init x --format 3", cards).isRefused("no format 3");
    old.federation("init x --format 1", cards).text();
    assertThat(old.federation("next").err()).isEmpty();
    assertThat(old.edition().format()).isEqualTo(1);
    assertThat(old.federation("next --format 2").err()).contains("approve each job again");
    assertThat(old.edition().format()).isEqualTo(2);
  }

  @Test
  void aSoundFederationDrawsNoWarning() {
    Invocation check = FederationFolder.in(folder).federation("check");
    assertThat(check.text()).containsPattern("outages survived +1");
    assertThat(check.err()).isEmpty();
  }

  @Test
  void checkWarnsOfAnOrganisationThatCanSingleOutAnInput() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    edit(setup.file(), "Org b", "Org a");
    assertThat(setup.federation("check").err()).contains("raise min-inputs to 4");
  }

  @Test
  void checkGivesTheLineOfAJobThatInputPeersWouldRefuse() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    int line = edit(setup.file(), "[jobs.ports]", "[jobs.ports]\nfilter = 'proto'");
    setup.federation("check").isRefused("line " + line, "Job ports");
    setup.federation("add", setup.keygen("d")).isRefused("line " + line);
    setup.federation("remove --job ports").text();
    assertThat(setup.federation("check").status()).isZero();
  }

  @Test
  void changesKeepTheKeepersComments() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    edit(setup.file(), "[input-peers.b]", "# Joined in spring.\n[input-peers.b] # on trial");
    String before = Files.readString(setup.file());
    setup.federation("add", setup.keygen("d")).text();
    assertThat(setup.edition().inputPeers()).containsExactly("a", "b", "c", "d");
    setup.federation("remove d").text();
    String key = "hash-key = .*";
    assertThat(Files.readString(setup.file()).replaceFirst(key, ""))
        .isEqualTo(before.replaceFirst(key, ""));
    setup.federation("next --threshold 1").text();
    assertThat(setup.file()).content().contains("# Joined in spring.", "# on trial", "may collude");
  }

  @Test
  void aRefusedChangeLeavesTheFileAlone() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    String before = Files.readString(setup.file());
    Path card = setup.keygen("pp5", "--address", "127.0.0.1:7445");
    edit(card, "Org pp5", "Org pp1");
    setup.federation("add", card).isRefused("[privacy-peers.pp5]", "could read every input");
    setup.federation("add", setup.home("a").resolve("a.card")).isRefused("--replace");
    setup.federation("add", setup.home("a").resolve("peer.toml")).isRefused("not a card");
    setup.federation("add --job x protocol=sum").isRefused("[jobs.x]", "what its input looks like");
    setup.federation("add --job x protocol=sum feature=src-ip").isRefused("too many values");
    setup.federation("add --job x protocol=sum length=2 data=flows").isRefused("plain numbers");
    setup.federation("add --job x sum").isRefused("KEY=VALUE");
    setup.federation("add protocol=sum").isRefused("--job");
    setup.federation("remove nobody").isRefused("use one of a, b, c, pp1");
    setup.federation("remove --next pp1 pp2").isRefused("would lack 1 privacy peer");
    setup.federation("next --effective 2001-01-01T00:00:00Z").isRefused("has passed");
    setup.federation("next --effective soon").isRefused("--effective");
    assertThat(setup.file()).hasContent(before);
    sepia("federation").isRefused("A command is missing", "init");
  }

  @Test
  void aCardMustMatchItsFingerprint() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    Path file = setup.keygen("d");
    String own = MemberCard.read(file).fingerprint();
    String other = MemberCard.read(setup.home("a").resolve("a.card")).fingerprint();
    setup.federation("add", file, "--fingerprint", other).isRefused("not the one given");
    setup.federation("add", file, "--fingerprint", own.substring(0, 9)).isRefused("16 groups");
    assertThat(setup.federation("add", file, "--fingerprint", Ascii.toLowerCase(own)).text())
        .contains(own);
    edit(file, own, other);
    setup.federation("add --replace", file).isRefused("not the certificate's fingerprint");
  }

  @Test
  void theNextEditionStartsWithAnOldAndANewWindow() {
    FederationFolder setup = FederationFolder.in(folder);
    setup.federation("next --window 7s --effective 2100-01-01T00:00:01Z").text();
    Edition next = setup.edition();
    long asked = Instant.parse("2100-01-01T00:00:01Z").getEpochSecond();
    assertThat(next.number()).isEqualTo(2);
    assertThat(next.effective().getEpochSecond())
        .isBetween(asked, asked + 13)
        .matches(s -> s % 14 == 0);
  }

  @Test
  void diffNamesWhatChangedAndWhatNeedsApproval() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    Path old = Files.copy(setup.file(), folder.resolve("old.toml"));
    edit(setup.file(), "max-value = 1000", "verify = true # as before\nmax-value = 1_000");
    assertThat(sepia("federation diff", old, setup.file()).text()).contains("the same");
    setup.federation("add --replace --job counts protocol=sum length=4 max-value=9").text();
    JsonNode diff = sepia("federation diff --json", old, setup.file()).json();
    assertThat(diff.get("changes"))
        .isEqualTo(
            Invocation.tree("[{'key':'jobs.counts.max-value','before':'1000','after':'9'}]"));
    assertThat(diff.get("to_approve")).isEqualTo(Invocation.tree("['counts']"));
    assertThat(diff.get("refusal").asText()).contains("edition 1 is already held");
    setup.federation("next").text();
    assertThat(sepia("federation diff", old, setup.file()).err()).isEmpty();
  }
}
