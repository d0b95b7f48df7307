package org.sepia.privacypeer.internal.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.privacypeer.internal.Fixtures;

class PlannerTest {
  private static final Edition EDITION = Fixtures.edition(1, Duration.ofMinutes(1));
  private static final Batch BATCH = new Batch(EDITION, "flows", Fixtures.START);
  private static final Instant LATE = BATCH.deadline().plusSeconds(3);

  private final Map<String, PeerStatus> statuses = new TreeMap<>();
  private Ledger ledger = Ledger.BLANK;
  private Batch batch = BATCH;

  /** Each peer in turn holds the submissions of these one-letter input peers; "-" is away. */
  private void hold(String... inputs) {
    statuses.clear();
    List<String> present =
        IntStream.range(0, inputs.length)
            .filter(i -> !inputs[i].equals("-"))
            .mapToObj(i -> "p" + (i + 1))
            .toList();
    for (String name : present) {
      NavigableMap<String, UUID> held = new TreeMap<>();
      // A capital letter is another sharing by the same input peer.
      inputs[name.charAt(1) - '1']
          .chars()
          .forEach(c -> held.put(Character.toString(Character.toLowerCase(c)), new UUID(0, c)));
      NavigableSet<String> links = new TreeSet<>(present);
      links.remove(name);
      statuses.put(name, new PeerStatus(1, links, true, held, ledger, null, null, null));
    }
  }

  private void find(Function<String, AttemptReport> attemptReport) {
    statuses.replaceAll(
        (name, s) ->
            new PeerStatus(
                s.incarnation(),
                s.links(),
                true,
                s.held(),
                ledger,
                attemptReport.apply(name),
                null,
                null));
  }

  private boolean plan(Instant now) {
    Optional<Ledger> next = Planner.next(batch, ledger, availability(), now, true, false);
    next.ifPresent(n -> assertThat(n.follows(ledger)).isTrue());
    ledger = next.orElse(ledger);
    return next.isPresent();
  }

  private Availability availability() {
    return new Availability(batch.edition(), "p2", statuses);
  }

  private void passVerification(Map<String, String> disqualified) {
    plan(LATE);
    find(
        name ->
            new AttemptReport(
                ledger.version(), false, new TreeMap<>(disqualified), Map.of(), Map.of()));
    plan(LATE);
  }

  @Test
  void aPeerThatMissedSubmissionsIsLeftOutRatherThanThey() {
    hold("a", "abcd", "abcd", "abcd");
    plan(BATCH.end());
    assertThat(ledger.roster()).containsOnlyKeys("a", "b", "c", "d");
    assertThat(ledger.attempt().committee()).containsOnlyKeys("p2", "p3", "p4");
  }

  @Test
  void twoSharingsOfOneInputAreNeverMixed() {
    hold("abcd", "abcd", "abcD", "abcD");
    plan(BATCH.end());
    assertThat(ledger.roster()).containsOnlyKeys("a", "b", "c");
    assertThat(ledger.finishes().get("many").failure())
        .isEqualTo("The job needs 4 input peers, and has 3. Missing: d.");
    assertThat(ledger.attempt().jobs()).containsExactly("few");
  }

  private void holdToo(String input, UUID id, String... at) {
    for (String name : at) {
      statuses.get(name).held().put(input, id);
    }
  }

  @Test
  void aJobThatSomeOfTheRosterLeftOutWaitsNamesThemAndStopsNoOther() {
    hold("abc", "abc", "abc", "abc");
    holdToo(
        "d", SubmissionId.fresh(BATCH, job -> job.name().equals("few")), "p1", "p2", "p3", "p4");
    plan(BATCH.end());
    assertThat(ledger.roster()).containsOnlyKeys("a", "b", "c", "d");
    assertThat(ledger.finishes().get("many").failure())
        .startsWith("The job waits for d to approve it and to have data for it.");
    assertThat(ledger.attempt().jobs()).containsExactly("few");
  }

  @Test
  void aVetoHasNoEffectOnAWindow() {
    hold("abc", "abc", "abc", "abc");
    holdToo("d", SubmissionId.VETO, "p1");
    plan(BATCH.end());
    assertThat(ledger.roster()).containsOnlyKeys("a", "b", "c");
  }

  @Test
  void aLinkedPeerThatHasNotClosedIsWaitedForUntilJustAfterTheDeadline() {
    hold("abcd", "abcd", "abcd", "abcd");
    statuses.remove("p1");
    assertThat(plan(BATCH.deadline())).isFalse();
    assertThat(plan(LATE)).isTrue();
  }

  @Test
  void withoutAQuorumNothingIsDecidedAndTheMissingAreNamed() {
    hold("-", "abcd", "abcd", "-");
    assertThat(plan(LATE)).isFalse();
    assertThat(JobFailures.obstacle(ledger, availability()))
        .contains("needs 3 privacy peers, and had 2", "Missing: p1, p4.");
  }

  @Test
  void theMinimumAppliesAgainAfterTheVerdict() {
    hold("abcd", "abcd", "abcd", "abcd");
    passVerification(Map.of("c", "out of bounds"));
    assertThat(ledger.finishes().get("many").failure()).endsWith("has 3. Disqualified: c.");
    assertThat(ledger.attempt().jobs()).containsExactly("few");
  }

  @Test
  void whenAMemberDropsOutTheRestRetryWithTheSameRosterAndVerdict() {
    hold("abcd", "abcd", "abcd", "abcd");
    passVerification(Map.of());
    Ledger before = ledger;
    assertThat(plan(LATE)).as("while they compute").isFalse();
    hold("-", "abcd", "abcd", "abcd");
    plan(LATE);
    assertThat(ledger.attempt().committee()).containsOnlyKeys("p2", "p3", "p4");
    assertThat(ledger.roster()).isEqualTo(before.roster());
    assertThat(ledger.verdict()).isEqualTo(before.verdict());
  }

  /** Of five peers with threshold 1, two quorums may have only one in common. */
  private void verifyAmongTheFirstThreeOfFive() {
    batch = new Batch(Fixtures.edition(1, Duration.ofMinutes(1), 5), "flows", Fixtures.START);
    hold("abcd", "abcd", "abcd", "abc", "abc");
    passVerification(Map.of());
    assertThat(ledger.verdict().checkedBy()).containsExactly("p1", "p2", "p3");
  }

  @Test
  void everyRetryHasEnoughVerifiedSharesToFixEachInput() {
    verifyAmongTheFirstThreeOfFive();
    hold("abcd", "abcd", "abcd", "abcd", "abcd");
    Set<String> leftOut = new TreeSet<>();
    for (int retry = 0; retry < 5; retry++) {
      find(name -> AttemptReport.disturbed(ledger.version()));
      plan(LATE);
      Set<String> committee = ledger.attempt().committee().keySet();
      assertThat(committee)
          .hasSize(3)
          .filteredOn(ledger.verdict().checkedBy()::contains)
          .hasSizeGreaterThan(1);
      leftOut.addAll(Sets.difference(statuses.keySet(), committee));
    }
    assertThat(leftOut).as("in case one is failing").hasSize(5);
  }

  @Test
  void aQuorumThatCouldHoldOtherInputsThanWereVerifiedWaits() {
    verifyAmongTheFirstThreeOfFive();
    hold("-", "abcd", "-", "abcd", "abcd");
    plan(LATE);
    assertThat(ledger.attempt()).isNull();
    assertThat(JobFailures.obstacle(ledger, availability()))
        .contains("that verified", "Missing: p1, p3.");

    hold("-", "abcd", "abcd", "abcd", "abcd");
    plan(LATE);
    assertThat(ledger.attempt().committee()).containsKeys("p2", "p3");
  }

  private void failInP4(int times, Instant now) {
    for (int i = 0; i < times && ledger.attempt() != null; i++) {
      boolean failing = ledger.attempt().committee().containsKey("p4");
      Map<String, String> each = Map.of("few", "text", "many", "text");
      find(
          name ->
              new AttemptReport(
                  ledger.version(),
                  false,
                  null,
                  failing ? Map.of() : each,
                  failing ? each : Map.of()));
      plan(now);
    }
  }

  @Test
  void aJobIsNotGivenUpBeforeLateSharesLetAFailingPeerBeRelieved() {
    hold("abc", "abcd", "abcd", "abcd");
    passVerification(Map.of());
    failInP4(20, LATE);
    assertThat(ledger.finishes()).isEmpty();

    hold("abcd", "abcd", "abcd", "abcd");
    failInP4(5, LATE);
    assertThat(ledger.finishes().values()).hasSize(2).allMatch(end -> end.failure() == null);
  }

  @Test
  void aFailingPeerIsLeftOutAlthoughItIsCutOffFromAHealthyOne() {
    hold("abcd", "abcd", "abcd", "abcd");
    statuses.get("p2").links().remove("p4");
    passVerification(Map.of());
    assertThat(ledger.attempt().committee()).containsKey("p4");
    failInP4(5, LATE);
    assertThat(ledger.finishes().values()).hasSize(2).allMatch(end -> end.failure() == null);
  }

  @Test
  void lateSharesAreAwaitedForHalfTheirLife() {
    hold("abc", "abcd", "abcd", "abcd");
    passVerification(Map.of());
    failInP4(5, BATCH.end().plus(EDITION.timing().keepShares().dividedBy(2)));
    assertThat(ledger.finishes().values()).hasSize(2).allMatch(end -> end.failure() != null);
  }

  @Test
  void aJobThatAlwaysFailsIsGivenUpAndTheOthersStand() {
    hold("abcd", "abcd", "abcd", "abcd");
    passVerification(Map.of());
    int first = ledger.version();
    for (int i = 0; i < 5; i++) {
      assertThat(ledger.isFinal(BATCH)).isFalse();
      find(
          name ->
              new AttemptReport(
                  ledger.version(),
                  false,
                  null,
                  Map.of("few", "same"),
                  Map.of("many", "It broke.")));
      plan(LATE);
    }
    assertThat(ledger.finishes().get("few")).isEqualTo(new Ledger.Finish(first, null));
    assertThat(ledger.finishes().get("many").failure()).isEqualTo("It broke.");
  }

  @Test
  void outcomesThatDifferAreNoResult() {
    hold("abcd", "abcd", "abcd", "abcd");
    passVerification(Map.of());
    find(
        name ->
            new AttemptReport(
                ledger.version(),
                false,
                null,
                Map.of("few", name.equals("p4") ? "other" : "same"),
                Map.of()));
    plan(LATE);
    assertThat(ledger.finishes()).isEmpty();
  }

  @Test
  void aLedgerWithAnotherRosterIsNeverTakenOver() {
    hold("abc", "abc", "abc", "abc");
    plan(LATE);
    assertThat(new Ledger(9, new TreeMap<>(), null, null, ledger.finishes(), 0, 0).follows(ledger))
        .isFalse();
  }

  @Test
  void aMemberThatFailsOnItsOwnIsNotWaitedForAndSoonLeftOut() {
    hold("abcd", "abcd", "abcd", "abcd");
    plan(LATE);
    for (int i = 0; i < 4 && ledger.attempt().committee().containsKey("p4"); i++) {
      find(
          name ->
              name.equals("p4")
                  ? new AttemptReport(
                      ledger.version(), false, null, Map.of(), Map.of("few", "No memory."))
                  : null);
      assertThat(plan(LATE)).isTrue();
    }
    assertThat(ledger.attempt().committee()).containsOnlyKeys("p1", "p2", "p3");
  }

  @Test
  void aPeerThatLacksOnlyADisqualifiedSubmissionIsASpare() {
    hold("abc", "abcd", "abcd", "abcd");
    passVerification(Map.of("d", "out of bounds"));
    assertThat(ledger.attempt().committee()).containsOnlyKeys("p2", "p3", "p4");

    hold("abc", "abcd", "abcd", "-");
    plan(LATE);
    assertThat(ledger.attempt().committee()).containsOnlyKeys("p1", "p2", "p3");
  }

  /** Release 1.0.0 reads the whole roster, and reports a disturbed attempt if it cannot. */
  @Test
  void oldPeersThatLackADisqualifiedSubmissionOnlyDelayARetry() {
    batch = new Batch(Fixtures.edition(1, Duration.ofMinutes(1), 5), "flows", Fixtures.START);
    hold("abcd", "abcd", "abcd", "abc", "abc");
    passVerification(Map.of("d", "out of bounds"));
    int retries = 0;
    do {
      find(name -> AttemptReport.disturbed(ledger.version()));
      plan(LATE);
      assertThat(++retries).isLessThanOrEqualTo(5);
    } while (!ledger.attempt().committee().keySet().equals(Set.of("p1", "p2", "p3")));
  }
}
