package org.sepia.privacypeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.consensus.DurableRaftState;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultFiles;
import org.sepia.testfederation.StoredFederation;

/** Each release's privacy peer: its journal and its shares. */
@ParameterizedClass
@MethodSource(StoredFederation.RELEASES)
class PrivacyJournalSampleTest extends StoredPrivacyPeer {
  PrivacyJournalSampleTest(String release, @TempDir Path folder) throws IOException {
    super(release, folder, "p1");
  }

  @Test
  void aWindowThatEndedHasItsLedger() {
    Batch batch = stored.ended("vector");
    Ledger ledger = journal.conclusion(batch).orElseThrow().ledger();
    assertThat(ledger.isFinal(batch)).isTrue();
    assertThat(ledger.roster()).containsOnlyKeys("a", "b", "c");
    assertThat(ledger.verdict().checkedBy()).containsExactly("p1", "p2", "p3");
    assertThat(ledger.finishes().get("total").failure()).isNull();
    assertThat(ledger.finishes().get("crowded").failure()).contains("4");
  }

  @Test
  void theWindowUnderWayHasItsVotesAndShares() {
    Batch batch = stored.underWay("table");
    assertThat(journal.isClosed(batch)).isTrue();
    assertThat(journal.conclusion(batch)).isEmpty();
    assertThat(journal.conflicts(batch)).isFalse();
    Map<String, UUID> held = journal.submissions(batch);
    assertThat(held).containsOnlyKeys("a", "b", "c");
    DurableRaftState votes = journal.votes(batch);
    assertThat(votes.term()).isPositive();
    assertThat(votes.log())
        .filteredOn(entry -> !entry.proposal().isEmpty())
        .isNotEmpty()
        .allMatch(entry -> held.equals(RecordJson.read(entry.proposal(), Ledger.class).roster()));
    ShareFiles shares = new ShareFiles(stored.peer("p1").state());
    held.forEach((name, id) -> assertThat(shares.read(batch, name, id)).isPresent());
    assertThat(shares.read(batch, "a", held.get("a")).orElseThrow())
        .isEqualTo(
            new ShareFiles(stored.peer("a").state())
                .read(batch, "p1", held.get("a"))
                .orElseThrow());
  }

  /** An input peer that was away may fetch them after both have been upgraded. */
  @Test
  void theOutcomesGiveTheResultFilesThatTheyGaveThen(@TempDir Path results) throws IOException {
    for (Batch batch : List.of(stored.ended("vector"), stored.ended("table"))) {
      for (PrivacyJournal.Computed computed : journal.outcomes(batch)) {
        JobTerms job = stored.job(computed.job());
        Layout layout = job.layout();
        Outcome outcome = Outcomes.decode(computed.report().outcome());
        new ResultFiles(results)
            .accept(
                new Conclusion.Computed(
                    batch, job, outcome, outcome.read(layout.protocol(), layout.job(), Cost.NONE)));
      }
    }
    try (Stream<Path> files = Files.walk(results)) {
      List<Path> written = files.filter(Files::isRegularFile).toList();
      assertThat(written).hasSize(2 * 7);
      for (Path today : written) {
        Path then = stored.peer("a").results().resolve(results.relativize(today));
        if (today.toString().endsWith(".csv")) {
          assertThat(today).hasSameBinaryContentAs(then);
        } else {
          JsonNode document = Json.parse(Files.readString(today));
          assertThat(Json.parse(Files.readString(then)).properties())
              .filteredOn(field -> !field.getKey().equals("cost")) // of the busiest privacy peer
              .allSatisfy(
                  field -> assertThat(document.get(field.getKey())).isEqualTo(field.getValue()));
        }
      }
    }
  }
}
