package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.ImmutableLongArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Input;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;

/** Noise as a user meets it: in {@code run}, {@code explain}, the results and {@code publish}. */
class NoiseCommandsTest {
  @TempDir Path folder;

  @Test
  void aRunIsMarkedAndNothingElseInItDependsOnTheData() throws IOException {
    List<JsonNode> runs = new ArrayList<>();
    for (String first : List.of("0,0,0", "900000000000,0,5")) {
      runs.add(
          sepia("run sum --epsilon 1 --json", Invocation.files(folder, first, "1,2,3")).json());
    }
    assertThat(runs.get(0).get("noise"))
        .isEqualTo(Invocation.tree("{'epsilon': 1.0, 'standard_deviation': 1.36}"));
    assertThat(runs.get(1).at("/result/values/0").asLong())
        .isCloseTo(900_000_000_001L, within(64L));
    for (String same :
        List.of(
            "/clipped", "/cost/rounds", "/cost/multiplications", "/cost/bytes_per_privacy_peer")) {
      assertThat(runs.get(1).at(same)).isEqualTo(runs.get(0).at(same));
    }
  }

  @Test
  void trafficNeedsOwnPrefixes() throws IOException {
    List<Path> lists = Invocation.files(folder, "10.0.0.1,500\n192.0.2.1,9\n", "10.0.0.2,2\n");
    String run = "run sum --feature src-ip/8 --epsilon 1000 --sensitivity 3 --json";
    sepia(run, lists).isRefused("--own-prefixes");
    JsonNode values = sepia(run + " --own-prefixes 10.0.0.0/8", lists).result().get("values");
    assertThat(List.of(values.get(10).asInt(), values.get(192).asInt())).containsExactly(3 + 2, 0);
  }

  @Test
  void aCapNeedsOwnPrefixesAndAPeriodsWindowsShareIt() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    setup
        .federation(
            "add --job slow protocol=sum data=seen feature=src-ip/8 epsilon=1 sensitivity=100 every=1m")
        .text();
    sepia("approve counts slow -c", setup.home("a"))
        .isRefused("set own-prefixes", "sepia decline slow");
    assertThat(setup.peer("a").approved()).isEmpty();
    String accept = "federation fetch --approve --accept " + setup.edition().digest() + " -c";
    assertThat(sepia(accept, setup.home("a"), setup.peer("a").federation()).text())
        .contains("approved counts", "Left to approve or decline: slow.");
    FederationFolder.edit(
        setup.home("a").resolve("peer.toml"), "own-prefixes = [", "own-prefixes = ['10.0.0.0/8'");
    sepia("approve slow -c", setup.home("a")).text();
    Path list = Files.writeString(folder.resolve("list.csv"), "10.0.0.1,1000000\n");
    assertThat(
            sepia("submit --dry-run --json --data seen --config", setup.home("a"), list)
                .json()
                .at("/jobs/0/input/values/10")
                .asInt())
        .isEqualTo(100 / 30);
  }

  private FederationFolder federation() {
    FederationFolder setup = FederationFolder.in(folder);
    String noisy =
        " protocol=sum data=counts labels=x,<b>,=y,z max-value=1000000 epsilon=0.5 sensitivity=10";
    setup.federation("add --job open tlp=clear" + noisy).text();
    setup.federation("add --job closed" + noisy).text();
    return setup;
  }

  @Test
  void theTermsAreCheckedAndExplained() throws IOException {
    FederationFolder setup = federation();
    setup
        .federation("add --job k protocol=correlate feature=src-ip epsilon=1")
        .isRefused("takes no noise");
    setup.federation("add --job k protocol=sum feature=volume epsilon=1").isRefused("mixes flows");
    setup
        .federation("add --job k protocol=sum feature=protocol epsilon=1 every=1m")
        .isRefused("set sensitivity to 30");
    assertThat(setup.federation("check").err()).contains("counts has no noise");
    FederationFolder.edit(setup.home("a").resolve("peer.toml"), "role =", "budget = 20\nrole =");
    assertThat(prose(sepia("explain open --config", setup.home("a"))))
        .contains(
            "you answer for it",
            "standard deviation of 28.3",
            "21600 in a day and 7884000 in a year",
            "Your limit is 20",
            "counts has no noise")
        .doesNotContain("cut down to the bounds");
    assertThat(prose(sepia("explain --all --config", setup.home("a"))))
        .contains(
            "Record of processing of a",
            "Job ports",
            "Job closed",
            "Purpose",
            "Recipients",
            "Retention",
            "Safeguards",
            "TLP:CLEAR",
            "for good");
  }

  private static String prose(Invocation explanation) {
    return explanation.text().replaceAll("\\s+", " ");
  }

  @Test
  void onlyNoisyValuesOfClearJobsThatStandOutArePublished() throws IOException {
    FederationFolder setup = federation();
    Batch batch = new Batch(setup.edition(), "counts", setup.edition().effective());
    try (InputJournal journal = InputJournal.open(setup.peer("a").state())) {
      for (JobTerms job : batch.jobs()) {
        journal.history().keep(batch, job, LocalValue.of(job, Input.vector(777, 777, 777, 777)));
        Outcome outcome =
            new Outcome(
                List.of("a", "b", "c"),
                Map.of(),
                false,
                ImmutableLongArray.of(-30, 5000, 6000, 100));
        journal.conclude(
            new Conclusion.Computed(
                batch, job, outcome, outcome.read(job.layout().protocol(), job.job(), Cost.NONE)));
      }
    }
    Path out = folder.resolve("public");
    sepia("publish --job closed --config", setup.home("a")).isRefused("may not be published");
    assertThat(sepia("publish --config", setup.home("a"), "--out", out).text())
        .contains("2 values from 1 result of open");
    assertThat(Json.parse(Files.readString(out.resolve("figures.json"))).at("/results/0/cells"))
        .isEqualTo(
            Invocation.tree(
                "[{'item': '<b>', 'value': 5000, 'standard_deviation': 28.3}, {'item': '=y', 'value': 6000, 'standard_deviation': 28.3}]"));
    assertThat(out.resolve("figures.csv"))
        .content()
        .hasLineCount(3)
        .contains("\"'=y\",6000,28.3,0.5");
    assertThat(out.resolve("index.html"))
        .content()
        .contains("&lt;b&gt;", "5,000")
        .doesNotContain("<b>");
    for (String name : List.of("figures.json", "figures.csv", "index.html")) {
      assertThat(out.resolve(name))
          .content()
          .doesNotContain("777", "closed", "inputs", "missing", "Org ");
    }
    assertThat(
            sepia("results --job open --config", setup.home("a"), "--window", batch.start()).text())
        .contains("standard deviation 28.3");
    assertThat(prose(sepia("explain open --config", setup.home("a"))))
        .contains("median of 777", "3.64% of that");
  }
}
