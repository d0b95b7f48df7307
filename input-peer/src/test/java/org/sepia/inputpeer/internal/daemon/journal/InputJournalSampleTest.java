package org.sepia.inputpeer.internal.daemon.journal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultCsv;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.RevealedKey;
import org.sepia.results.internal.store.Span;
import org.sepia.testfederation.StoredFederation;

/** Each release's input peer: its journal, and the results that it wrote out. */
@ParameterizedClass
@MethodSource(StoredFederation.RELEASES)
class InputJournalSampleTest {
  private final StoredFederation stored;
  private final InputJournal journal;
  private final Instant first;

  InputJournalSampleTest(String release, @TempDir Path folder) throws IOException {
    stored = StoredFederation.copy(release, folder);
    journal = InputJournal.open(stored.peer("a").state());
    first = stored.edition().effective();
  }

  @AfterEach
  void close() {
    journal.close();
  }

  private String document(String job) {
    return journal.results().document(journal.results().find(job, first).orElseThrow());
  }

  @Test
  void onceOpenedItHasTheSchemaOfANewJournal(@TempDir Path state) throws SQLException {
    InputJournal.open(state).close();
    assertThat(StoredFederation.schema(InputJournal.file(stored.peer("a").state())))
        .isEqualTo(StoredFederation.schema(InputJournal.file(state)));
  }

  @Test
  void theResultsAreWhole() {
    assertThat(journal.results().list(null, Span.of(first), 100)).hasSize(11);
    assertThat(journal.results().find("total", first))
        .contains(new ResultStore.Entry("total", first, 3, List.of("d"), null, false));
    assertThat(journal.results().find("crowded", first).orElseThrow().reason()).contains("4");
    assertThat(Json.parse(document("total")).get("result"))
        .hasToString("{\"values\":[111,222,0],\"labels\":[\"x\",\"y\",\"z\"]}");
    assertThat(Json.parse(document("top")).at("/result/items/0"))
        .hasToString("{\"key\":\"192.0.2.1\",\"weight\":35}");
  }

  @Test
  void eachRevealedKeyIsASightingOnceHoweverOftenTheJournalIsOpened() {
    InputJournal.open(stored.peer("a").state()).close();
    for (JobTerms job : stored.edition().jobs()) {
      assertThat(journal.sightings().search(null, job.name(), Span.of(first), 100))
          .extracting(Sighting::key)
          .containsExactlyInAnyOrderElementsOf(
              Lists.transform(RevealedKey.in(Json.parse(document(job.name()))), RevealedKey::key));
    }
    assertThat(journal.sightings().search(null, "any", Span.ALWAYS, 100))
        .extracting(Sighting::key, Sighting::first, Sighting::windows, Sighting::ours)
        .containsExactly(
            tuple("192.0.2.1", first, 1, true),
            tuple("192.0.2.2", first, 1, true),
            tuple("192.0.2.3", first, 1, false));
  }

  @Test
  void noWindowCanBeSharedASecondTime() {
    assertThat(journal.part(stored.ended("table")).orElseThrow().ended()).isTrue();
    assertThat(journal.isSubmitted(stored.ended("table"))).isTrue();
    assertThat(journal.isSubmitted(stored.ended("flows"))).isFalse();
    assertThat(journal.isSubmitted(stored.underWay("table"))).isTrue();
    assertThat(journal.unended()).contains(stored.underWay("table").id());
  }

  @Test
  void theAuditLogAndTheOutputsQueuesAreWhole() {
    assertThat(journal.audit().list(Span.of(first), 100))
        .extracting(AuditLog.Entry::data, AuditLog.Entry::action, AuditLog.Entry::edition)
        .containsExactlyInAnyOrder(
            tuple("flows", "abstained", 1),
            tuple("table", "submitted", 1),
            tuple("vector", "submitted", 1));
    UUID submission = journal.part(stored.ended("table")).orElseThrow().submission();
    assertThat(journal.audit().answers(submission).receipts()).containsExactly("p1", "p2", "p3");
    assertThat(journal.pending().size("stuck")).isGreaterThanOrEqualTo(11);
    assertThat(journal.pending().first("stuck").orElseThrow().window()).isEqualTo(first);
  }

  @Test
  void theHistoryHasOurValuesBesideEveryones() {
    History history = journal.history().load("a");
    JobHistory total = history.job("total").orElseThrow();
    assertThat(total.timeline().start(0)).isEqualTo(first);
    assertThat(total.timeline().roster(0))
        .isEqualTo(new Roster(List.of("a", "b", "c"), List.of("d"), List.of(), null));
    assertThat(total.series())
        .extracting(Series::name, series -> series.local(0), series -> series.aggregate(0))
        .containsExactly(tuple("x", 1.0, 111.0), tuple("y", 2.0, 222.0), tuple("z", 0.0, 0.0));
    assertThat(history.job("common").orElseThrow().snapshots().get(0).events())
        .extracting(Snapshot.Event::key, Snapshot.Event::peers, Snapshot.Event::weight)
        .containsExactlyInAnyOrder(tuple("192.0.2.1", 3, 35L), tuple("192.0.2.2", 2, 8L));
  }

  /** As after an upgrade within a window: b and c share anew, and a sends what it had on disk. */
  @Test
  void theWindowUnderWayCanBeFinished() {
    Batch batch = stored.underWay("table");
    UUID id = journal.part(batch).orElseThrow().submission();
    List<byte[]> shares =
        stored.edition().privacyPeers().stream()
            .map(peer -> journal.shares().read(batch, peer, id).orElseThrow())
            .toList();
    for (JobTerms job : batch.jobs()) {
      Layout layout = job.layout();
      int from = batch.offset(job, stored.edition().privacyPeers().get(0));
      Map<String, List<byte[]>> roster = new TreeMap<>();
      roster.put(
          "a", Lists.transform(shares, all -> Arrays.copyOfRange(all, from, from + layout.size())));
      roster.put("b", layout.share(events("192.0.2.1", 10, "192.0.2.2", 1)));
      roster.put("c", layout.share(events("192.0.2.1", 20, "192.0.2.3", 3)));
      Outcome outcome = compute(layout, roster);
      journal.conclude(
          new Conclusion.Computed(
              batch, job, outcome, outcome.read(layout.protocol(), layout.job(), Cost.NONE)));
      String now =
          journal
              .results()
              .document(journal.results().find(job.name(), batch.start()).orElseThrow());
      assertThat(Json.parse(now).get("result"))
          .isEqualTo(Json.parse(document(job.name())).get("result"));
      assertThat(journal.history().job(job.name(), Span.ALWAYS).orElseThrow().series())
          .isNotEmpty()
          .allSatisfy(series -> assertThat(series.local(1)).isNotNaN().isEqualTo(series.local(0)));
    }
    List<Snapshot> snapshots = journal.history().snapshots("top", Span.ALWAYS);
    assertThat(snapshots).hasSize(2);
    assertThat(snapshots.get(1).events()).isEqualTo(snapshots.get(0).events());
  }

  private static Input events(String one, long weight, String other, long otherWeight) {
    return Input.events(Map.of(Key.parse(one), weight, Key.parse(other), otherWeight));
  }

  private static Outcome compute(Layout layout, Map<String, List<byte[]>> roster) {
    return new MemoryNetwork(new int[] {1, 2, 3}, 1, Duration.ofMinutes(2), (from, to, frame) -> {})
        .run(
            session -> {
              Map<String, StoredShares> own =
                  Maps.transformValues(
                      roster, shares -> StoredShares.of(shares.get(session.committee().self())));
              WindowRun run = new WindowRun(layout, session);
              return run.compute(own, run.verify(own));
            })
        .values()
        .get(0);
  }

  @Test
  void theOutputsAreWhatTheJournalWouldGiveToday() throws IOException {
    Path home = stored.folder().resolve("a");
    List<String> lines = Files.readAllLines(home.resolve("results.jsonl"));
    assertThat(lines)
        .containsAll(stored.edition().jobs().stream().map(job -> document(job.name())).toList());
    assertThat(home.resolve("results.csv"))
        .hasContent(
            lines.stream()
                .map(ResultCsv::common)
                .collect(joining("", ResultCsv.COMMON_HEADING, "")));
  }

  /** The first schema stored no shapes, and no names of series. */
  @Test
  void everyJobHasTheSeriesThatItHad() {
    for (JobHistory job : journal.history().load("a").jobs()) {
      // A release may reword a protocol's description.
      StoredTerms today = StoredTerms.of(stored.edition(), stored.job(job.name()));
      assertThat(job.terms())
          .isEqualTo(
              new StoredTerms(
                  today.federation(),
                  today.edition(),
                  today.job(),
                  today.protocol(),
                  job.terms().description(),
                  today.windowSeconds(),
                  today.settings(),
                  today.labels(),
                  today.shape()));
      if (!job.timeline().roster(0).failed()) {
        assertThat(job.series()).as(job.name()).isNotEmpty();
      }
    }
  }
}
