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
    Founding founding = Founding.in(folder);
    Path home = founding.home("a");
    JsonNode explained = sepia("explain counts --json -c", home).json();
    assertThat(explained.get("approved").asBoolean()).isFalse();
    String code = explained.get("approval").asText();
    sepia("approve counts --terms " + code + " -c", home).text();
    assertThat(sepia("explain counts -c", home).text()).contains("has approved these terms");
    assertThat(founding.edition().jobs()).filteredOn(founding.peer("a")::approves).hasSize(1);
    assertThat(home.resolve("peer.toml")).content().contains("# The private settings");

    founding
        .federation("add --replace --job counts protocol=sum length=4 max-value=1000 min-inputs=2")
        .text();
    assertThat(founding.edition().jobs()).noneMatch(founding.peer("a")::approves);
    sepia("approve counts --terms " + code + " -c", home).isRefused("not those of this code");
  }

  @Test
  void approvingNewTermsKeepsTheOldUntilTheyLapse() {
    Founding founding = Founding.in(folder);
    JobTerms old = new EditionArchive(founding.peer("a")).held().latest().jobs().get(0);
    assertThat(new EditionArchive(founding.peer("b")).held().latest().jobs().get(0).approval())
        .isEqualTo(old.approval());
    sepia("approve counts -c", founding.home("a")).text();
    founding.federation("add --replace --next --job counts protocol=sum length=5").text();
    JobTerms changed = founding.edition().jobs().get(0);
    sepia("approve counts -c", founding.home("a")).text();
    sepia("approve counts -c", founding.home("b")).text();
    assertThat(List.of(old, changed)).allMatch(founding.peer("a")::approves);
    assertThat(List.of(old, changed))
        .filteredOn(founding.peer("b")::approves)
        .containsExactly(changed);
  }

  @Test
  void anApprovalCanBeWithdrawn() {
    Founding founding = Founding.in(folder);
    sepia("approve counts ports -c", founding.home("a")).text();
    sepia("approve --withdraw ports -c", founding.home("a")).text();
    assertThat(founding.peer("a").approved()).containsOnlyKeys("counts");
    sepia("approve --withdraw ports -c", founding.home("a"))
        .isRefused("no job 'ports' is approved");
    sepia("approve nothing -c", founding.home("a")).isRefused("use one of counts, ports");
    sepia("approve ports -c", founding.home("pp1")).isRefused("nothing to approve");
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
          correlate key-kinds=text min-peers=2      | A single input peer can submit up to 1,000 guessed keys
          top-k feature=src-ip k=7                  | the 7 keys
          intersection feature=src-ip               | each key that every input peer reported
          union feature=src-ip                      | Every key submitted is revealed
          union feature=src-ip size=true            | how many different keys
          sum length=2 verify=false                 | Inputs are not verified
          """)
  void theExplanationFollowsTheJob(String job, String phrase) {
    Founding founding = Founding.in(folder);
    founding.federation("add --job x protocol=" + job).text();
    assertThat(sepia("explain x -f", founding.file()).text().replaceAll("\\s+", " "))
        .contains(phrase, "pp4 (Org pp4)", "no 2 of them pool", "at most 1m after its end")
        .doesNotContain("plug-in");
  }

  @Test
  void approvingOnlySomeJobsOverOneDataDrawsAWarning() {
    Founding founding = Founding.in(folder);
    founding.federation("add --job volume protocol=sum feature=volume").text();
    assertThat(sepia("approve ports -c", founding.home("a")).err())
        .hasLineCount(1)
        .contains("until volume is approved too");
    assertThat(sepia("approve volume -c", founding.home("a")).err()).isEmpty();
  }
}
