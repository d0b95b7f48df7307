package org.sepia.inputpeer.internal.daemon.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.status.Status;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.QuestionSignature;
import org.sepia.inputpeer.internal.daemon.AnswerDocument;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.inputpeer.internal.lookback.LookBackStore;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.Pad;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocol.Protocol;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.outputs.Outputs;
import org.sepia.results.internal.publish.PublicFigures;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.TypedResult;
import org.sepia.testfederation.StoredFederation;
import org.sepia.testsupport.Samples;

/**
 * Each release's input peer under an edition in format 2: all that it stores besides what format 1
 * has.
 */
@ParameterizedClass
@MethodSource(StoredFederation.FORMAT_2)
class Format2InputSampleTest {
  private final String release;
  private final StoredFederation stored;
  private final PeerFile peer;
  private final InputJournal journal;
  private final Editions editions;
  private final Instant first;

  Format2InputSampleTest(String release, @TempDir Path folder) throws IOException {
    stored = StoredFederation.copy(release, folder);
    this.release = release;
    peer = stored.peer("a");
    journal = InputJournal.open(peer.state());
    editions = new Editions(List.of(stored.edition()));
    first = stored.edition().effective();
  }

  @AfterEach
  void close() {
    journal.close();
  }

  private JsonNode document(String job) {
    return Json.parse(journal.results().document(journal.results().find(job, first).orElseThrow()));
  }

  private Batch batch(String job, JobGroup.Kind kind) {
    JobGroup group =
        stored.edition().groups().stream()
            .filter(each -> each.kind() == kind && each.jobs().contains(stored.job(job)))
            .findFirst()
            .orElseThrow();
    return new Batch(
        stored.edition(),
        group.name(),
        kind == JobGroup.Kind.REPLAY ? group.timetable().from() : first);
  }

  @Test
  void bothDatabasesHaveTheSchemaOfNewOnes(@TempDir Path state) throws SQLException {
    InputJournal.open(state).close();
    for (Path folder : List.of(state, peer.state())) {
      new LookBackStore(Database.open(LookBackStore.file(folder))).close();
    }
    assertThat(StoredFederation.schema(InputJournal.file(peer.state())))
        .isEqualTo(StoredFederation.schema(InputJournal.file(state)));
    assertThat(StoredFederation.schema(LookBackStore.file(peer.state())))
        .isEqualTo(StoredFederation.schema(LookBackStore.file(state)));
  }

  @Test
  void theDigestTheDecisionsAndTheNamesOfBatchesHold() {
    assertThat(StatusFile.read(peer.state()).orElseThrow().editions())
        .isEqualTo(Status.Held.of(editions, first));
    assertThat(new PeerSetup(peer).file().declined()).containsExactly("unwanted");
    assertThat(stored.edition().jobs())
        .filteredOn(job -> !peer.approves(job))
        .containsExactly(stored.job("unwanted"));
    assertThat(peer.distrusted()).containsExactly("pp4");
    assertThat(journal.submittedIn(Range.closedOpen(first, first.plusSeconds(3600))))
        .extracting(id -> editions.find(id).orElseThrow().kind())
        .contains(JobGroup.Kind.WINDOW, JobGroup.Kind.PERIOD, JobGroup.Kind.QUESTION);
  }

  @Test
  void theResultsAndTheirSeriesAreWhole() throws IOException {
    assertThat(document("median").at("/result/values")).hasToString("[-1.5,8]");
    assertThat(document("place").at("/result/values")).hasToString("[2,3]");
    assertThat(document("pair").get("inputs")).hasToString("[\"a\",\"b\"]");
    History history = journal.history().load("a");
    assertThat(history.job("median").orElseThrow().series())
        .extracting(series -> series.local(0), series -> series.aggregate(0))
        .containsExactly(tuple(-1.5, -1.5), tuple(7.0, 8.0));
    assertThat(history.job("place").orElseThrow().terms().shape().own()).isTrue();
    assertThat(
            Json.line(
                PublicFigures.of("test-only", journal, List.of("noisy", "total"), Span.ALWAYS)))
        .isEqualToIgnoringNewLines(
            Files.readString(stored.folder().resolve("a/public/figures.json")));
  }

  @Test
  void theSightingsAndWhatOutputsKnowOfThemAreWhole() throws IOException {
    assertThat(journal.sightings().search(null, "common", Span.ALWAYS, 10))
        .extracting(Sighting::key, Sighting::first, Sighting::peers)
        .containsExactlyInAnyOrder(
            tuple("192.0.2.1", first, 3),
            tuple("192.0.2.2", first, 2),
            tuple("example.org", first, 2));
    assertThat(journal.announcements().first("stuck", 10))
        .extracting(waiting -> waiting.json().strip())
        .hasSize(3)
        .isEqualTo(Files.readAllLines(stored.folder().resolve("a/announcements.jsonl")));
    Instant end = stored.ended("table").end();
    assertThat(journal.announcements().renew("told", "common", first, end, 1, end))
        .as("keys that are news again")
        .isEmpty();
  }

  /** Both read what they wrote before, and leave it alone if nothing has changed. */
  @Test
  void aMispFeedAndAPolicyZoneGoOnAsTheyWere() throws IOException {
    List<Path> files =
        List.of(
            stored.folder().resolve("a/misp/manifest.json"),
            stored.folder().resolve("a/sepia.rpz"));
    List<String> before = List.of(Files.readString(files.get(0)), Files.readString(files.get(1)));
    assertThat(
            Outputs.rewriteKeyLists(peer, editions, journal.sightings(), first.plusSeconds(1800)))
        .isEmpty();
    assertThat(files.get(0)).hasContent(before.get(0));
    assertThat(files.get(1)).hasContent(before.get(1)).content().contains("example.org CNAME .");
  }

  @Test
  void theBudgetAndTheQuestionAreRemembered() throws IOException {
    journal.budget().limitBy(peer::budget);
    long shared =
        journal.submittedIn(Range.closedOpen(first, first.plusSeconds(3600))).stream()
            .filter(id -> id.data().equals("vector"))
            .count();
    assertThat(journal.budget().spent(first)).isPositive().isEqualTo(0.5 * (double) shared);
    QuestionLog.Own own = journal.questions().own("seen", Instant.MAX).orElseThrow();
    assertThat(AnswerDocument.of(own))
        .isEqualTo(Json.parse(Files.readString(stored.folder().resolve("a/answer.json"))));
    assertThat(AnswerDocument.of(own).findValuesAsText("key"))
        .containsExactlyInAnyOrder("192.0.2.1", "example.org");
    Batch question = new Batch(stored.edition(), JobGroup.ofQuestions("seen", "a"), own.asked());
    assertThat(
            QuestionSignature.isValid(
                question, journal.questions().signed(question).orElseThrow().signature()))
        .isTrue();
  }

  @Test
  void whatWasKeptOfPastWindowsIsFoundAndWhole() throws BadInputException {
    try (LookBack lookBack = LookBack.of(peer)) {
      assertThat(kept(lookBack, "pair", JobGroup.Kind.PERIOD).events())
          .isEqualTo(
              Map.of(
                  Key.parse("192.0.2.1"),
                  5L,
                  Key.parse("192.0.2.2"),
                  7L,
                  Key.parse("example.org"),
                  2L,
                  Key.parse("2001:db8::1"),
                  3L));
      assertThat(kept(lookBack, "both", JobGroup.Kind.PERIOD).values()).containsExactly(-15, 70);
      assertThat(kept(lookBack, "common", JobGroup.Kind.REPLAY).events())
          .isEqualTo(Map.of(Key.parse("192.0.2.77"), 4L));
      assertThat(lookBack.isAccepted(batch("common", JobGroup.Kind.REPLAY), stored.job("common")))
          .isTrue();
    }
  }

  private Input kept(LookBack lookBack, String job, JobGroup.Kind kind) throws BadInputException {
    return lookBack.read(batch(job, kind), List.of(stored.job(job))).input(stored.job(job));
  }

  /**
   * As after an upgrade within a window, from the shares and pads that the three members have on
   * disk.
   */
  @Test
  void aWindowUnderWayCanBeFinished() throws IOException {
    for (String job : List.of("total", "place", "common")) {
      assertThat(finish(job, new ArrayList<>())).as(job).isEqualTo(document(job).get("result"));
    }
  }

  /**
   * Peers of two releases must take the same steps, and draw the same noise from the same shares.
   * Only jobs that sort nothing take the same steps each time.
   */
  @Test
  void theEngineTakesTheSameStepsAndDrawsTheSameNoise() throws IOException {
    Map<String, String> runs = new TreeMap<>();
    for (String job : List.of("noisy", "spread")) {
      List<String> steps = Collections.synchronizedList(new ArrayList<>());
      JsonNode result = finish(job, steps);
      Collections.sort(steps);
      runs.put(
          job,
          "%s frames %s result %s"
              .formatted(
                  steps.size(), Hashing.sha256().hashUnencodedChars(steps.toString()), result));
    }
    Samples.matchText("engine-1/steps-" + release + ".txt", runs);
  }

  /** The job's result at a. Each frame's ends, size and header are added to the steps. */
  private JsonNode finish(String name, List<String> steps) throws IOException {
    Batch batch =
        journal.unended().stream()
            .map(id -> editions.find(id).orElseThrow())
            .filter(
                each -> each.group().equals(stored.job(name).data()) && journal.isSubmitted(each))
            .min(Comparator.comparing(Batch::start))
            .orElseThrow();
    JobTerms job =
        batch.jobs().stream().filter(each -> each.name().equals(name)).findAny().orElseThrow();
    Map<String, List<byte[]>> roster = new TreeMap<>();
    for (String member : batch.inputPeers()) {
      roster.put(member, shares(member, batch, job));
    }
    MemoryNetwork.Tap tap =
        (from, to, frame) ->
            steps.add(
                "%s %s %s %s"
                    .formatted(from, to, frame.length, HexFormat.of().formatHex(frame, 0, 32)));
    Outcome outcome =
        new MemoryNetwork(new int[] {1, 2, 3, 4}, 1, true, Duration.ofMinutes(2), tap.relay())
            .run(
                session ->
                    new WindowRun(job.layout(), session)
                        .verifyAndCompute(
                            Maps.transformValues(
                                roster,
                                all -> StoredShares.of(all.get(session.committee().self())))))
            .values()
            .get(0);
    Pad pad = journal.pads().of(journal.part(batch).orElseThrow().submission()).get(name);
    Protocol<?> protocol = job.layout().protocol();
    Object value = outcome.readAs("a", pad, protocol, job.job(), Cost.NONE).orElseThrow().value();
    return Json.parse(Json.line(TypedResult.labelled(protocol, job.job(), value)));
  }

  /** A member's shares of a job, for each privacy peer. */
  private List<byte[]> shares(String member, Batch batch, JobTerms job) throws IOException {
    Path state = stored.folder().resolve(member + "/state");
    UUID id;
    try (Stream<Path> files = Files.walk(state)) {
      String folder = batch.start().getEpochSecond() + "-" + batch.group();
      id =
          files
              .filter(file -> file.getParent().toString().endsWith(folder))
              .map(file -> UUID.fromString(MoreFiles.getFileExtension(file)))
              .findAny()
              .orElseThrow();
    }
    List<byte[]> shares = new ArrayList<>();
    for (String holder : stored.edition().privacyPeers()) {
      int from = batch.offset(job, holder);
      byte[] all = new ShareFiles(state).read(batch, holder, id).orElseThrow();
      shares.add(Arrays.copyOfRange(all, from, from + job.layout().size(shares.size() + 1)));
    }
    return shares;
  }
}
