package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSortedMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.daemon.InputNodeFixture;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Noise;
import org.sepia.protocols.Sum;
import org.sepia.protocols.TopK;

/** A job that needs what the peer lacks is left out with the cause, and stops no other. */
class UnmetNeedsTest {
  private static final JobTerms TOP = EventWindowsFixture.TOP;
  private static final JobTerms NOISY =
      new JobTerms(
          "needy",
          "flows",
          new Layout(
              new Sum(),
              Job.of(4, Bounds.vector(256, 100)).withPrivacyPeers(4, 1).with(Noise.EPSILON, 1)),
          ImmutableSortedMap.of("feature", "protocol"));
  private static final String FLOW =
      "{\"ts\":1767225605,\"id.orig_h\":\"192.0.2.1\",\"id.resp_h\":\"198.51.100.1\",\"conn_state\":\"S0\"}\n";

  private final EventWindowsFixture fixture;

  UnmetNeedsTest(@TempDir Path folder) {
    fixture = new EventWindowsFixture(folder);
  }

  private static JobTerms needy(Bounds bounds, Map<String, String> summary) {
    return InputNodeFixture.job(
        "needy",
        "flows",
        bounds.kind() == Input.Kind.VECTOR ? new Sum() : new TopK(),
        bounds,
        summary);
  }

  static Stream<Arguments> needs() {
    Bounds events = TOP.job().bounds();
    return Stream.of(
        Arguments.of(NOISY, "own-prefixes"),
        Arguments.of(
            needy(Bounds.vector(2, 9), Map.of("feature", "application", "model", "0")), "models"),
        Arguments.of(needy(events, Map.of("feature", "src-ip", "count", "alerts")), "an EVE"),
        Arguments.of(needy(events, Map.of("feature", "src-ip", "count", "handshakes")), "capture"),
        Arguments.of(needy(events, Map.of()), "no feature"));
  }

  private Batch install(JobTerms... jobs) {
    fixture.edition = InputNodeFixture.edition(1, InputNodeFixture.START, 60, jobs);
    return new Batch(fixture.edition, "flows", InputNodeFixture.START);
  }

  private Reading fromFile(Batch batch, String text) throws IOException, BadInputException {
    DataSetup setup = fixture.setup("files = '%s'");
    return setup.read(
        setup.totals(setup.jobs(batch), TableOptions.DEFAULT),
        Files.writeString(fixture.folder.resolve("window"), text));
  }

  private static void assertOnlyTopIsShared(Batch batch, Reading reading, String cause) {
    Sharing sharing = reading.share(batch);
    assertThat(batch.jobs())
        .filteredOn(job -> SubmissionId.covers(sharing.id(), batch, job))
        .extracting(JobTerms::name)
        .containsExactly("top");
    assertThat(reading.inputs()).containsOnlyKeys("top");
    assertThat(reading.input(TOP).size()).isOne();
    assertThat(sharing.account()).contains("needy: nothing.", "The job needy is left out.", cause);
    assertThatThrownBy(() -> reading.share(batch, job -> job.name().equals("needy")))
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @MethodSource("needs")
  void inAFile(JobTerms job, String cause) throws Exception {
    Batch batch = install(job, TOP);
    assertOnlyTopIsShared(batch, fromFile(batch, FLOW), cause);
    assertThatThrownBy(() -> fromFile(install(job), FLOW)).isInstanceOf(BadInputException.class);
  }

  @ParameterizedTest
  @MethodSource("needs")
  void inAContinuousFeedAndThroughItsSummary(JobTerms job, String cause) throws Exception {
    Batch batch = install(job, TOP);
    QueuedFlows socket = new QueuedFlows(false);
    EventWindows windows = fixture.start("", socket.source());
    socket.add(5, 80);
    fixture.runAt(6, windows);
    fixture.runAt(70, windows);
    CollectorPart part = windows.read(batch).orElseThrow();
    assertOnlyTopIsShared(batch, part.whole("flows", fixture.setup("files = '%s'").rules()), cause);

    new SummaryFolder(fixture.folder).write(batch, "east", part);
    SummaryFeed feed =
        new SummaryFeed(fixture.setup("summaries = '.'\nparts = ['east']"), fixture.clock);
    assertOnlyTopIsShared(batch, feed.read(batch).orElseThrow(), cause);
  }

  @Test
  void aTableFillsTheJobsOfItsAddresses() throws Exception {
    Batch batch = install(needy(Bounds.vector(256, 9), Map.of("feature", "protocol")), TOP);
    assertOnlyTopIsShared(batch, fromFile(batch, "192.0.2.1,3\n"), "no known flow format");
  }

  @Test
  void aTableFromAProgramIsCappedByTheOwnPrefixes() throws Exception {
    JobTerms noisy =
        new JobTerms(
            "needy",
            "flows",
            new Layout(new Sum(), NOISY.job().with(Noise.SENSITIVITY, 2)),
            ImmutableSortedMap.of("feature", "src-ip/8"));
    Batch batch = install(noisy, TOP);
    Input table = Input.events(Map.of(Key.parse("192.0.2.1"), 9L, Key.parse("198.51.100.1"), 5L));
    assertThat(fixture.setup("files = '%s'").take(batch, table).inputs()).containsOnlyKeys("top");

    DataSetup setup = fixture.setup("own-prefixes = ['192.0.2.0/24']\n", "files = '%s'");
    long[] expected = new long[256];
    expected[192] = 2;
    assertThat(setup.take(batch, table).input(noisy).values()).isEqualTo(expected);
  }

  @Test
  void aJobThatOnePartLacksIsNotSharedFromTheOthers() throws Exception {
    Batch batch = EventWindowsFixture.batch(0);
    CollectorPart whole = SummaryFeedTest.part(1);
    SummaryFolder folder = new SummaryFolder(fixture.folder);
    folder.write(
        batch,
        "east",
        new CollectorPart(
            whole.reading().leavingOut(Map.of("ports", "")), false, Set.of(), List.of()));
    folder.write(batch, "west", whole);
    SummaryFeed feed =
        new SummaryFeed(fixture.setup("summaries = '.'\nparts = ['east', 'west']"), fixture.clock);
    assertThat(feed.read(batch).orElseThrow().inputs()).containsOnlyKeys("top");
  }

  @Test
  void format1SharesAllOrNone() {
    List<JobTerms> old =
        Stream.of(TOP, needy(TOP.job().bounds(), Map.of("feature", "src-ip", "count", "alerts")))
            .map(
                job ->
                    new JobTerms(
                        job.name(),
                        "flows",
                        new Layout(new TopK(), job.job().withFormat(1)),
                        job.summary()))
            .toList();
    assertThatThrownBy(
            () -> {
              DataSetup setup = fixture.setup("files = '%s'");
              setup.read(
                  setup.totals(old, TableOptions.DEFAULT),
                  Files.writeString(fixture.folder.resolve("window"), FLOW));
            })
        .hasMessageContaining("no alerts");
  }
}
