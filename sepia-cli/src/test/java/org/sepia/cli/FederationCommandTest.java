package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Founding.edit;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.config.MemberCard;
import org.sepia.federation.internal.edition.Edition;

class FederationCommandTest {
  @TempDir Path folder;

  @Test
  void aFileCanBeBuiltOneCardAtATime() throws IOException {
    Founding founding = new Founding(folder);
    assertThat(founding.federation("init x").text()).contains("needs 3 more privacy peers");
    founding.federation("add --job v protocol=sum feature=volume").text();
    founding.federation("check").isRefused("needs 3 privacy peers");
    for (String name : List.of("z", "y", "x")) {
      founding.federation("add", founding.keygen(name, "--address", name + ".example.org")).text();
    }
    assertThat(founding.edition().privacyPeers()).containsExactly("x", "y", "z");
    Invocation check = founding.federation("check --json");
    assertThat(check.json().at("/members/0/address").asText()).isEqualTo("x.example.org:7441");
    assertThat(check.err()).contains("survives no outage", "needs 3 input peers and there are 0");
    founding.federation("init x").isRefused("never overwritten");
  }

  @Test
  void aSoundFederationDrawsNoWarning() {
    Invocation check = Founding.in(folder).federation("check");
    assertThat(check.text()).containsPattern("outages survived +1");
    assertThat(check.err()).isEmpty();
  }

  @Test
  void checkWarnsOfAnOrganisationThatCanSingleOutAnInput() throws IOException {
    Founding founding = Founding.in(folder);
    edit(founding.file(), "Org b", "Org a");
    assertThat(founding.federation("check").err()).contains("raise min-inputs to 4");
  }

  @Test
  void checkGivesTheLineOfAJobThatInputPeersWouldRefuse() throws IOException {
    Founding founding = Founding.in(folder);
    int line = edit(founding.file(), "[jobs.ports]", "[jobs.ports]\nfilter = 'proto'");
    founding.federation("check").isRefused("line " + line, "Job ports");
    founding.federation("add", founding.keygen("d")).isRefused("line " + line);
    founding.federation("remove --job ports").text();
    assertThat(founding.federation("check").status()).isZero();
  }

  @Test
  void changesKeepTheKeepersComments() throws IOException {
    Founding founding = Founding.in(folder);
    edit(founding.file(), "[input-peers.b]", "# Joined in spring.\n[input-peers.b] # on trial");
    String before = Files.readString(founding.file());
    founding.federation("add", founding.keygen("d")).text();
    assertThat(founding.edition().inputPeers()).containsExactly("a", "b", "c", "d");
    founding.federation("remove d").text();
    assertThat(founding.file()).hasContent(before);
    founding.federation("next --threshold 1").text();
    assertThat(founding.file())
        .content()
        .contains("# Joined in spring.", "# on trial", "may collude");
  }

  @Test
  void aRefusedChangeLeavesTheFileAlone() throws IOException {
    Founding founding = Founding.in(folder);
    String before = Files.readString(founding.file());
    Path card = founding.keygen("pp5", "--address", "127.0.0.1:7445");
    edit(card, "Org pp5", "Org pp1");
    founding.federation("add", card).isRefused("[privacy-peers.pp5]", "could read every input");
    founding.federation("add", founding.home("a").resolve("a.card")).isRefused("--replace");
    founding.federation("add", founding.home("a").resolve("peer.toml")).isRefused("not a card");
    founding
        .federation("add --job x protocol=sum")
        .isRefused("[jobs.x]", "what its input looks like");
    founding.federation("add --job x protocol=sum feature=src-ip").isRefused("too many values");
    founding.federation("add --job x protocol=sum length=2 data=flows").isRefused("plain numbers");
    founding.federation("add --job x sum").isRefused("KEY=VALUE");
    founding.federation("add protocol=sum").isRefused("--job");
    founding.federation("remove nobody").isRefused("use one of a, b, c, pp1");
    founding.federation("remove --next pp1 pp2").isRefused("would lack 1 privacy peer");
    founding.federation("next --effective 2001-01-01T00:00:00Z").isRefused("has passed");
    founding.federation("next --effective soon").isRefused("--effective");
    assertThat(founding.file()).hasContent(before);
    sepia("federation").isRefused("A command is missing", "init");
  }

  @Test
  void aCardMustMatchItsFingerprint() throws IOException {
    Founding founding = Founding.in(folder);
    Path file = founding.keygen("d");
    String own = MemberCard.read(file).fingerprint();
    String other = MemberCard.read(founding.home("a").resolve("a.card")).fingerprint();
    founding.federation("add", file, "--fingerprint", other).isRefused("not the one given");
    founding.federation("add", file, "--fingerprint", own.substring(0, 9)).isRefused("16 groups");
    assertThat(founding.federation("add", file, "--fingerprint", Ascii.toLowerCase(own)).text())
        .contains(own);
    edit(file, own, other);
    founding.federation("add --replace", file).isRefused("not the certificate's fingerprint");
  }

  @Test
  void theNextEditionStartsWithAnOldAndANewWindow() {
    Founding founding = Founding.in(folder);
    founding.federation("next --window 7s --effective 2100-01-01T00:00:01Z").text();
    Edition next = founding.edition();
    long asked = Instant.parse("2100-01-01T00:00:01Z").getEpochSecond();
    assertThat(next.number()).isEqualTo(2);
    assertThat(next.effective().getEpochSecond())
        .isBetween(asked, asked + 13)
        .matches(s -> s % 14 == 0);
  }

  @Test
  void diffNamesWhatChangedAndWhatNeedsApproval() throws IOException {
    Founding founding = Founding.in(folder);
    Path old = Files.copy(founding.file(), folder.resolve("old.toml"));
    edit(founding.file(), "max-value = 1000", "verify = true # as before\nmax-value = 1_000");
    assertThat(sepia("federation diff", old, founding.file()).text()).contains("the same");
    founding.federation("add --replace --job counts protocol=sum length=4 max-value=9").text();
    JsonNode diff = sepia("federation diff --json", old, founding.file()).json();
    assertThat(diff.get("changes"))
        .isEqualTo(
            Invocation.tree("[{'key':'jobs.counts.max-value','before':'1000','after':'9'}]"));
    assertThat(diff.get("to_approve")).isEqualTo(Invocation.tree("['counts']"));
    assertThat(diff.get("refusal").asText()).contains("edition 1 is already held");
    founding.federation("next").text();
    assertThat(sepia("federation diff", old, founding.file()).err()).isEmpty();
  }
}
