package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.inputpeer.internal.daemon.ManualSubmission;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;

class ActiveSecurityTest {
  @TempDir Path folder;

  @Test
  void aLocalRunGivesTheSameResultWithFourPeersThatCheckEachOther() throws IOException {
    List<Path> inputs = Invocation.files(folder, "1\n2\n", "3\n4\n", "5\n6\n");
    assertThat(sepia("run sum --security active", inputs).text())
        .contains("12", "4, threshold 1, inputs verified, active security");
    sepia("run sum --security active --privacy-peers 3", inputs).isRefused("--privacy-peers");
    sepia("run sum --security active --privacy-peers 6 --threshold 2", inputs)
        .isRefused("--threshold");
  }

  @Test
  void checkSaysWhetherActiveIsPossibleAndAChangeNeedsNewApprovals() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    assertThat(setup.federation("check").text())
        .contains("passive; active is possible, and would survive 0 outages");
    sepia("approve counts -c", setup.home("a")).text();
    Path old = Files.copy(setup.file(), folder.resolve("old.toml"));
    setup.federation("next --security active").text();
    assertThat(setup.federation("check").text()).contains("active; passive would survive 1 outage");
    assertThat(setup.edition().jobs()).noneMatch(setup.peer("a")::approves);
    assertThat(sepia("federation diff", old, setup.file()).text())
        .contains("Security becomes active", "will survive no outage");
    assertThat(sepia("explain counts -f", setup.file()).text().replaceAll("\\s+", " "))
        .contains("Security is active", "no 2 of them pool", "no outside audit");
    setup
        .federation("add --job x protocol=sum length=2 verify=false")
        .isRefused("needs verification");
    setup.federation("remove pp4 --next").isRefused("lack 1 privacy peer");
  }

  @Test
  void distrustSaysWhatItCostsAndTheAuditLogWhatThePeerHeld()
      throws IOException, BadInputException {
    FederationFolder setup = FederationFolder.in(folder);
    FederationFolder.edit(
        setup.file(),
        "effective = " + setup.edition().effective(),
        "effective = 2020-01-01T00:00:00Z");
    Path home = setup.home("a");
    sepia("approve counts -c", home).text();
    Path counts = Files.writeString(folder.resolve("counts"), "1\n2\n3\n4\n");
    Batch before = new Batch(setup.edition(), "counts", setup.edition().effective());
    for (Batch batch : List.of(before, new Batch(setup.edition(), "counts", before.end()))) {
      try (InputJournal journal = InputJournal.open(setup.peer("a").state())) {
        ManualSubmission.submit(
            journal,
            setup.peer("a"),
            batch,
            new PeerSetup(setup.peer("a")).read(batch, counts),
            batch.end());
      }
      assertThat(sepia("distrust pp3 -c", home).text()).contains("survive 0 outages");
    }
    assertThat(sepia("audit --held-by pp3 --json -c", home).json().get("entries")).hasSize(1);
    assertThat(sepia("audit --held-by pp2 --json -c", home).json().get("entries")).hasSize(2);
    assertThat(sepia("distrust pp2 -c", home).text()).contains("results will be without a");
    sepia("distrust b -c", home).isRefused("no privacy peer");
    sepia("distrust --undo pp2 -c", home).text();
    assertThat(setup.peer("a").distrusted()).containsExactly("pp3");
  }
}
