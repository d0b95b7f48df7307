package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.edition.JobTerms;

class ApprovalTest {
  @TempDir Path folder;

  @Test
  void anApprovalIsOfTheTermsThatWereExplained() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    Path home = setup.home("a");
    JsonNode explained = sepia("explain counts --json -c", home).json();
    assertThat(explained.get("approved").asBoolean()).isFalse();
    String code = explained.get("approval").asText();
    sepia("approve counts --terms " + code + " -c", home).text();
    assertThat(sepia("explain counts -c", home).text()).contains("has approved these terms");
    assertThat(setup.edition().jobs()).filteredOn(setup.peer("a")::approves).hasSize(1);
    assertThat(home.resolve("peer.toml")).content().contains("# The private settings");

    setup
        .federation("add --replace --job counts protocol=sum length=4 max-value=1000 min-inputs=2")
        .text();
    assertThat(setup.edition().jobs()).noneMatch(setup.peer("a")::approves);
    sepia("approve counts --terms " + code + " -c", home).isRefused("not those of this code");
  }

  @Test
  void approvingNewTermsKeepsTheOldUntilTheyLapse() {
    FederationFolder setup = FederationFolder.in(folder);
    JobTerms old = new EditionArchive(setup.peer("a")).held().latest().jobs().get(0);
    assertThat(new EditionArchive(setup.peer("b")).held().latest().jobs().get(0).approval())
        .isEqualTo(old.approval());
    sepia("approve counts -c", setup.home("a")).text();
    setup.federation("add --replace --next --job counts protocol=sum length=5").text();
    JobTerms changed = setup.edition().jobs().get(0);
    sepia("approve counts -c", setup.home("a")).text();
    sepia("approve counts -c", setup.home("b")).text();
    assertThat(List.of(old, changed)).allMatch(setup.peer("a")::approves);
    assertThat(List.of(old, changed))
        .filteredOn(setup.peer("b")::approves)
        .containsExactly(changed);
  }

  @Test
  void anApprovalCanBeWithdrawn() {
    FederationFolder setup = FederationFolder.in(folder);
    sepia("approve counts ports -c", setup.home("a")).text();
    sepia("approve --withdraw ports -c", setup.home("a")).text();
    assertThat(setup.peer("a").approved()).containsOnlyKeys("counts");
    sepia("approve --withdraw ports -c", setup.home("a")).isRefused("no job 'ports' is approved");
    sepia("approve nothing -c", setup.home("a")).isRefused("use one of counts, ports");
    sepia("approve ports -c", setup.home("pp1")).isRefused("nothing to approve");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sum feature=volume                        | the total over all inputs
          entropy feature=src-ip                    | no single value
          distinct feature=dst-port                 | but not which
          correlate feature=src-ip                  | weight is withheld, and who reported it is withheld
          correlate feature=src-ip reporters=true   | weight is withheld, and who reported it is revealed
          correlate key-kinds=text min-peers=2      | A single input peer can submit up to 10,000 guessed keys
          top-k feature=src-ip k=7                  | the 7 keys
          intersection feature=src-ip               | each key that every input peer reported
          union feature=src-ip                      | Every key submitted is revealed
          union feature=src-ip size=true            | how many different keys
          sum length=2 verify=false                 | Inputs are not verified
          """)
  void theExplanationFollowsTheJob(String job, String phrase) {
    FederationFolder setup = FederationFolder.in(folder);
    setup.federation("add --job x protocol=" + job).text();
    assertThat(sepia("explain x -f", setup.file()).text().replaceAll("\\s+", " "))
        .contains(phrase, "pp4 (Org pp4)", "no 2 of them pool", "at most 1m after its end")
        .doesNotContain("plug-in");
  }

  @Test
  void approvingOnlySomeJobsOverOneDataDrawsAWarning() {
    FederationFolder setup = FederationFolder.in(folder);
    setup.federation("add --job volume protocol=sum feature=volume").text();
    assertThat(sepia("approve ports -c", setup.home("a")).err())
        .hasLineCount(1)
        .contains("The job volume", "no results until a approves it too");
    assertThat(sepia("approve volume -c", setup.home("a")).err()).isEmpty();
  }
}
