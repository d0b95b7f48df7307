package org.sepia.inputpeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.daemon.InputNodeFixture.START;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobScope;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.QuestionSignature;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.internal.window.Layout;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Ask;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.store.Conclusion;

/**
 * Periods, look-back, questions and declined jobs at one input peer, whose windows are a minute
 * long.
 */
class LaterJobsTest {
  private static final Bounds KEYS =
      Bounds.events(4, 1000, new KeyFormat(Set.of(Key.Kind.IPV4), 32));
  private static final JobTerms SLOW = job("slow", new Correlate(), KEYS, 120, 240, 0);
  private static final JobTerms SEEN = job("seen", new Ask(), KEYS, 0, 240, 2);
  private static final JobTerms DAILY = job("daily", new Sum(), Bounds.vector(3, 100), 120, 0, 0);

  private final InputNodeFixture peer = new InputNodeFixture();

  private static JobTerms job(
      String name, Protocol<?> protocol, Bounds bounds, int every, int over, int perDay) {
    JobTerms plain = InputNodeFixture.job(name, "flows", protocol, bounds, Map.of());
    return new JobTerms(
        name,
        "flows",
        plain.layout(),
        plain.summary(),
        new JobScope(
            every == 0 ? null : Duration.ofSeconds(every),
            over == 0 ? null : Duration.ofSeconds(over),
            List.of(),
            List.of("198.51.100.0/24"),
            null,
            perDay,
            true,
            Math.max(1, every / 60)));
  }

  /** Each window has an address of its own and a benign one, or the vector 1, 2, 3. */
  private void install(JobTerms job, int... deadMinutes) {
    peer.editions = new Editions(List.of(InputNodeFixture.edition(1, START, 60, job)));
    peer.approvals.put(job.name(), job.approval());
    peer.feed =
        batch -> {
          int minute = (int) Duration.between(START, batch.start()).toMinutes();
          Input events =
              Input.events(
                  Map.of(Key.parse("192.0.2." + minute), 1L, Key.parse("198.51.100.8"), 1L));
          return Ints.contains(deadMinutes, minute)
              ? Optional.empty()
              : Optional.of(
                  Reading.of(
                      Map.of(job.name(), job.equals(DAILY) ? Input.vector(1, 2, 3) : events)));
        };
  }

  private Batch period(int startSecond) {
    return peer.editions.ending(START, START.plusSeconds(1000)).stream()
        .filter(
            batch ->
                batch.kind() == JobGroup.Kind.PERIOD
                    && batch.start().equals(START.plusSeconds(startSecond)))
        .findAny()
        .orElseThrow();
  }

  private Input kept(Batch batch) throws BadInputException {
    return LookBack.in(() -> peer.kept, () -> peer.policy)
        .read(batch, batch.jobs())
        .input(batch.jobs().get(0));
  }

  @Test
  void aPeriodLooksBackOverItsSpanAcrossARestart() throws BadInputException {
    install(SLOW);
    peer.runTo(200);
    peer.restartAt(250);
    peer.runTo(365);
    assertThat(kept(period(240)).events().keySet())
        .map(Key::toString)
        .containsExactlyInAnyOrder("192.0.2.2", "192.0.2.3", "192.0.2.4", "192.0.2.5");
    assertThat(peer.audit())
        .hasSize(3)
        .endsWith("submitted: slow: 4 events.", "submitted: slow: 4 events.");
    assertThat(peer.audit().get(0)).contains("clipped", "2m of the 4m", "sepia backfill slow");
    assertThat(peer.node.problems()).isEmpty();
  }

  @Test
  void theNeverShareListAppliesAsItIsWhenTheKeysAreShared() throws BadInputException {
    install(SLOW);
    peer.runTo(245);
    peer.policy =
        new LookBack.Policy(
            new NeverShare(List.of(Prefix.parse("192.0.2.0/31"))), Set.of(), Long.MAX_VALUE);
    assertThat(kept(period(120)).events().keySet())
        .map(Key::toString)
        .containsExactlyInAnyOrder("192.0.2.2", "192.0.2.3");
  }

  @Test
  void aKeyThatIsErasedLeavesWhatIsKept() throws BadInputException {
    install(SLOW);
    peer.runTo(245);
    LookBack lookBack = LookBack.in(() -> peer.kept, () -> peer.policy);
    assertThat(lookBack.read(period(120), List.of(SLOW)).input(SLOW).size()).isEqualTo(4);
    assertThat(lookBack.erase(new KeyMatcher("192.0.2.1"), peer.editions)).isEqualTo(1);
    assertThat(kept(period(120)).events().keySet())
        .map(Key::toString)
        .containsExactlyInAnyOrder("192.0.2.0", "192.0.2.2", "192.0.2.3");
  }

  @Test
  void erasingANumberLeavesAVectorAlone() throws BadInputException {
    install(DAILY);
    peer.runTo(125);
    LookBack lookBack = LookBack.in(() -> peer.kept, () -> peer.policy);
    assertThat(lookBack.lacking(period(0), List.of(DAILY))).isEmpty();
    assertThat(lookBack.erase(new KeyMatcher("1"), peer.editions)).isZero();
    assertThat(kept(period(0)).values()).containsExactly(2, 4, 6);
  }

  @Test
  void aJobWithNoiseStaysOutOfAWindowThatIsNotWholeAndStopsNoOther() {
    JobTerms exact = InputNodeFixture.TOTAL;
    JobTerms noisy =
        new JobTerms(
            "noisy",
            "flows",
            new Layout(new Sum(), exact.job().with(Noise.EPSILON, 1)),
            exact.summary());
    Batch batch = new Batch(InputNodeFixture.edition(1, START, 60, exact, noisy), "flows", START);
    Reading part =
        Reading.of(Map.of("total", Input.vector(1, 2, 3), "noisy", Input.vector(1, 2, 3)))
            .incomplete();
    UUID id = part.share(batch).id();
    assertThat(Stream.of(exact, noisy))
        .filteredOn(job -> SubmissionId.covers(id, batch, job))
        .containsExactly(exact);
    assertThatThrownBy(() -> part.share(batch, job -> job.name().equals("noisy")))
        .hasMessageContaining("not whole");
  }

  @Test
  void aJobThatIsLeftOutIsAProblemUntilItsNeedIsMet() {
    peer.editions =
        new Editions(List.of(InputNodeFixture.edition(1, START, 60, InputNodeFixture.TOTAL, SLOW)));
    peer.approvals.put("slow", SLOW.approval());
    Feed whole = peer.feed;
    Reading without =
        new Reading(
            Map.of("total", Input.vector(1, 2, 3)),
            0,
            List.of(),
            Set.of(),
            Map.of(),
            Map.of(),
            Map.of("slow", "No model."));
    peer.feed = batch -> Optional.of(without);
    peer.runTo(65);
    assertThat(peer.submissions("p1")).isNotEmpty();
    assertThat(peer.node.problems()).containsExactly("No model.");
    peer.feed = whole;
    peer.runTo(125);
    assertThat(peer.node.problems()).isEmpty();
  }

  @Test
  void aSumIsSharedOnlyOfAWholePeriod() throws BadInputException {
    install(DAILY, 2);
    peer.runTo(290);
    assertThat(kept(period(0)).values()).containsExactly(2, 4, 6);
    assertThat(peer.submissions("p1")).extracting(PeerMessage::batch).containsOnly(period(0).id());
    assertThat(peer.audit())
        .anyMatch(line -> line.startsWith("abstained") && line.contains("1m of the 2m"));
  }

  @Test
  void aSumIsNotSharedAgainOverALongerPeriodOfTheNextEdition() {
    install(DAILY);
    JobTerms each =
        InputNodeFixture.job("total", "flows", new Sum(), Bounds.vector(3, 100), Map.of());
    peer.editions =
        new Editions(
            List.of(
                InputNodeFixture.edition(1, START, 60, each),
                InputNodeFixture.edition(2, START.plusSeconds(60), 60, DAILY)));
    peer.policy = new LookBack.Policy(NeverShare.NONE, Set.of("flows"), Long.MAX_VALUE);
    peer.feed =
        batch ->
            Optional.of(
                Reading.of(Map.of("total", Input.vector(1, 2, 3), "daily", Input.vector(1, 2, 3))));
    peer.runTo(245);
    assertThat(peer.submissions("p1"))
        .extracting(PeerMessage::batch)
        .contains(period(120).id())
        .doesNotContain(period(0).id());
    assertThat(peer.audit()).anyMatch(line -> line.contains("was shared already"));
  }

  @Test
  void aJobThatIsApprovedInMidPeriodStopsNoOther() {
    install(DAILY);
    JobTerms newer = job("newer", new Sum(), Bounds.vector(2, 100), 120, 0, 0);
    peer.editions = new Editions(List.of(InputNodeFixture.edition(1, START, 60, DAILY, newer)));
    peer.feed =
        batch ->
            Optional.of(
                Reading.of(Map.of("daily", Input.vector(1, 2, 3), "newer", Input.vector(1, 2))));
    peer.runTo(90);
    peer.approvals.put("newer", newer.approval());
    peer.runTo(125);
    UUID id = peer.submissions("p1").get(0).id();
    assertThat(Stream.of(DAILY, newer))
        .filteredOn(job -> SubmissionId.covers(id, period(0), job))
        .containsExactly(DAILY);
  }

  @Test
  void decliningTheJobsOfADeadFeedMakesThePeerHealthy() {
    peer.feed = batch -> Optional.empty();
    peer.runTo(90);
    assertThat(peer.node.problems()).isNotEmpty();
    peer.approvals.put("total", PeerFile.DECLINED);
    peer.runTo(125);
    assertThat(peer.node.problems()).isEmpty();
  }

  @Test
  void aJobOfPrefixesIsAskedForThePrefixThatHoldsAnAddress() {
    JobTerms plain =
        job(
            "seen",
            new Ask(),
            Bounds.events(4, 9, new KeyFormat(Set.of(Key.Kind.IPV4_PREFIX), 40)),
            0,
            240,
            2);
    install(
        new JobTerms(
            "seen",
            "flows",
            plain.layout(),
            ImmutableSortedMap.of("feature", "src-ip/24"),
            plain.scope()));
    Input keys =
        Input.events(
            Maps.toMap(
                Stream.of("192.0.2.7/32", "192.0.2.0/24", "192.0.0.0/16").map(Key::parse).toList(),
                key -> 1L));
    Asker.journal(
        peer.journal(),
        new Batch(peer.editions.latest(), JobGroup.ofQuestions("seen", "a"), START),
        keys,
        NeverShare.NONE,
        Set.of(),
        InputNodeFixture.KEYS.get("a"),
        START);
    assertThat(peer.journal().questions().own("seen", START).orElseThrow().question())
        .contains("\"keys\":1,\"not_asked\":[{\"key\":\"192.0.0.0/16\"");
  }

  @Test
  void whatIsKeptExpiresByItself() {
    install(SLOW, IntStream.range(2, 20).toArray());
    peer.runTo(500);
    assertThat(peer.kept.query("SELECT id FROM chunks", row -> true)).hasSize(1);
    peer.runTo(600);
    assertThat(peer.kept.query("SELECT id FROM chunks", row -> true)).isEmpty();
  }

  @Test
  void overItsLimitTheStoreDropsTheOldestAndSaysSo() {
    install(SLOW);
    peer.feed =
        batch ->
            Optional.of(
                Reading.of(
                    Map.of(
                        "slow",
                        Input.events(
                            Maps.toMap(
                                IntStream.range(0, 20_000).mapToObj(Key::ipv4).toList(),
                                key -> 1L)))));
    peer.policy = new LookBack.Policy(NeverShare.NONE, Set.of(), 250_000);
    peer.runTo(255);
    assertThat(peer.node.problems()).singleElement().asString().contains("look-back-megabytes");
    assertThat((long) peer.node.status().get("look_back_bytes")).isBetween(100_000L, 250_000L);
    assertThat(peer.audit().get(1)).contains("is not kept", "keys are left out, and max-events");
  }

  private Batch call(String asker, String signer) {
    Batch question =
        new Batch(
            peer.editions.latest(), JobGroup.ofQuestions("seen", asker), peer.now.minusSeconds(1));
    peer.node.received(
        "p1",
        new PeerMessage.Call(
            question.id(), QuestionSignature.sign(question, InputNodeFixture.KEYS.get(signer))));
    peer.runTo((int) Duration.between(START, peer.now).toSeconds() + 2);
    return question;
  }

  private List<BatchId> answered() {
    return peer.submissions("p1").stream().map(PeerMessage::batch).distinct().toList();
  }

  @Test
  void aMemberAnswersOnlyWhatTheAskerSignedAndWithinItsQuotaAcrossACrash() {
    install(SEEN);
    peer.runTo(130);
    assertThat(peer.sent).as("while nobody asks").isEmpty();
    call("b", "c");
    assertThat(peer.sent).isEmpty();
    assertThat(peer.audit()).isEmpty();
    List<BatchId> within = List.of(call("b", "b").id(), call("b", "b").id());
    peer.restartAt(140);
    Batch beyond = call("b", "b");
    Batch anothers = call("c", "c");
    assertThat(answered()).containsAll(within).contains(anothers.id()).hasSize(3);
    assertThat(peer.sentTo("p2", PeerMessage.Veto.class))
        .extracting(PeerMessage::batch)
        .containsOnly(beyond.id());
    assertThat(peer.audit()).filteredOn(line -> line.startsWith("question: b asked")).hasSize(3);
    assertThat(peer.node.problems()).isEmpty();
  }

  @Test
  void aHistoryIsNeverSharedAsThePeersOwnQuestion() {
    install(SEEN);
    peer.runTo(130);
    call("a", "a"); // as after a restore
    assertThat(answered()).isEmpty();
  }

  @Test
  void aMemberThatDeclinesIsHealthyKeepsNothingAndVoidsNoQuestion() {
    install(SEEN);
    peer.approvals.put("seen", PeerFile.DECLINED);
    peer.runTo(130);
    IntStream.range(0, 3).forEach(unused -> call("b", "b"));
    assertThat(answered()).isEmpty();
    assertThat(peer.sentTo("p1", PeerMessage.Veto.class)).isEmpty();
    assertThat(peer.sentTo("p1", PeerMessage.Abstention.class)).isNotEmpty();
    assertThat(peer.node.problems()).isEmpty();
    assertThat(peer.node.status()).doesNotContainKey("look_back_bytes");
  }

  @Test
  void aNewMemberRecordsNoFailureOfAWindowThatBeganBeforeIt() {
    peer.feed = batch -> Optional.empty();
    peer.restartAt(130);
    peer.runTo(260);
    for (int start = 0; start <= 180; start += 60) {
      for (String name : InputNodeFixture.PRIVACY_PEERS) {
        peer.fail(name, peer.batch(start), "Too few.");
      }
    }
    assertThat(peer.conclusions).extracting(Conclusion::batch).containsOnly(peer.batch(180));
    assertThat(peer.audit().subList(0, 3))
        .allMatch(line -> line.contains("This peer first ran at"));
  }

  @Test
  void membersWithTooManyKeysKeepTheSameOnes() {
    JobTerms job =
        job("scanners", new Correlate(), Bounds.events(1000, 1000, KEYS.keyFormat()), 0, 0, 0);
    List<Set<Key>> kept = new ArrayList<>();
    for (int member = 1; member <= 3; member++) {
      Map<Key, Long> events = new HashMap<>();
      IntStream.range(0, 300).forEach(scanner -> events.put(Key.ipv4(scanner), 1L));
      IntStream.range(10_000 * member, 10_000 * member + 2700)
          .forEach(own -> events.put(Key.ipv4(own), 9L));
      Reading reading = Reading.of(Map.of("scanners", Input.events(events)));
      assertThat(reading.clipping(job))
          .hasValue("2000 of 3000 keys are left out, and max-events = 3000 would hold them");
      kept.add(reading.shared(job).events().keySet());
    }
    assertThat(kept).allMatch(keys -> keys.size() == 1000);
    assertThat(Sets.intersection(Sets.intersection(kept.get(0), kept.get(1)), kept.get(2)))
        .hasSizeBetween(70, 130);
  }
}
