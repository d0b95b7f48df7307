package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.results.internal.store.Conclusion;

/**
 * The real nodes under active security with a privacy peer that lies, and repair and distrust under
 * either kind.
 */
@Execution(ExecutionMode.CONCURRENT) // or the other threads would end long before this class
class CheatSimulationTest {
  private static final int SCHEDULES = Integer.getInteger("sepia.schedules", 24) * 2 / 5;
  private static final Edition FOUR = SimulatedEditions.edition(4, 1, true);
  private static final Edition FIVE = SimulatedEditions.edition(5, 1, true);
  private static final Edition PASSIVE = SimulatedEditions.FEDERATIONS.get(0);

  private static List<List<String>> inputs(Collection<Conclusion> conclusions) {
    assertThat(conclusions).allMatch(Conclusion.Computed.class::isInstance);
    return conclusions.stream()
        .map(each -> ((Conclusion.Computed) each).outcome().inputs())
        .distinct()
        .toList();
  }

  /** The first peer is the one that stands for election first. */
  @Test
  @Timeout(value = 6, unit = TimeUnit.HOURS)
  void noLieMakesASecondRosterOrVerdictOrFramesAMember() throws IOException {
    Multiset<String> endings = TreeMultiset.create();
    Liar.Lie[] lies = Liar.Lie.values();
    for (int seed = 0; seed < SCHEDULES; seed++) {
      int round = seed / lies.length;
      try (CheatSchedule schedule = new CheatSchedule(seed, round % 2 == 0 ? FOUR : FIVE)) {
        schedule.time.tell("Seed " + seed);
        schedule.corrupt(
            round % 4 == 0 || schedule.time.chance(0.5) ? "p1" : "p3",
            lies[seed % lies.length],
            round > 0 && schedule.time.chance(0.3));
        if (round > 0) {
          schedule.addOutages();
          schedule.misled = schedule.time.chance(0.5) ? Set.of("p2") : Set.of();
        }
        schedule.run().forEach(ending -> endings.add(ending.getClass().getSimpleName()));
      }
    }
    System.out.println(SCHEDULES + " schedules with a liar: " + endings);
    assertThat(endings).contains("Computed", "Failed");
  }

  @Test
  void aPeerThatDeniesASubmissionAndOneThatWasMisledChangeNothing() throws IOException {
    try (CheatSchedule schedule = new CheatSchedule(1, FOUR)) {
      schedule.corrupt("p3", Liar.Lie.NEVER_RECEIVED, false);
      schedule.misled = Set.of("p2");
      assertThat(inputs(schedule.run())).containsExactly(SimulatedEditions.INPUT_PEERS);
      assertThat(schedule.problems("a")).noneMatch(problem -> problem.contains("ALARM"));
    }
  }

  @Test
  void withASparePeerALeaderThatLeavesAMemberOutIsReplaced() throws IOException {
    try (CheatSchedule schedule = new CheatSchedule(7, FIVE)) {
      schedule.corrupt("p1", Liar.Lie.LEAVES_OUT, false);
      assertThat(inputs(schedule.run())).containsExactly(SimulatedEditions.INPUT_PEERS);
    }
  }

  @Test
  void aFailedCheckIsAnAlarmEverywhereAndInTheReason() throws IOException {
    try (CheatSchedule schedule = new CheatSchedule(2, FOUR)) {
      schedule.corrupt("p2", Liar.Lie.NONE, true);
      assertThat(schedule.run())
          .allMatch(
              ending ->
                  ending instanceof Conclusion.Failed failed && failed.reason().contains("ALARM"));
      schedule
          .hosts
          .keySet()
          .forEach(
              name ->
                  assertThat(schedule.problems(name))
                      .as(name)
                      .anyMatch(problem -> problem.startsWith("ALARM")));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withASparePeerTheWindowStillGetsItsResult(boolean afterTheVerdict) throws IOException {
    try (CheatSchedule schedule = new CheatSchedule(3, FIVE)) {
      schedule.corrupt("p3", Liar.Lie.NONE, true);
      schedule.onAttempt =
          attempt ->
              schedule.hosts.get("p3").tampers =
                  !afterTheVerdict || attempt.ledger().verdict() != null;
      assertThat(inputs(schedule.run())).containsExactly(SimulatedEditions.INPUT_PEERS);
      assertThat(schedule.problems("b")).anyMatch(problem -> problem.startsWith("ALARM"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPassivePeerThatLacksSharesIsRepairedAndReplacesADeadOne(boolean afterTheVerdict)
      throws IOException {
    try (CheatSchedule schedule = new CheatSchedule(4, PASSIVE)) {
      schedule.unreached = Set.of("p4");
      schedule.onAttempt =
          attempt -> {
            if ((attempt.ledger().verdict() != null) == afterTheVerdict) {
              schedule.time.after(0, schedule.hosts.get("p2")::crash);
            }
          };
      assertThat(
              inputs(
                  schedule.run().stream()
                      .filter(ending -> ending.batch().start().equals(EventQueue.ORIGIN))
                      .toList()))
          .containsExactly(SimulatedEditions.INPUT_PEERS);
    }
  }

  @ParameterizedTest
  @CsvSource({"false,4,true", "true,5,true", "true,4,false"})
  void aDistrustedPeerGetsNoShareAndTheMemberCountsIfThereIsASpare(
      boolean active, int peers, boolean counts) throws IOException {
    try (CheatSchedule schedule =
        new CheatSchedule(5, !active ? PASSIVE : peers == 4 ? FOUR : FIVE)) {
      schedule.distrusted = Set.of("p2");
      assertThat(inputs(schedule.run()))
          .containsExactly(SimulatedEditions.INPUT_PEERS.subList(counts ? 0 : 1, 5));
    }
  }

  @Test
  void aDistrustedLeaderCannotSeatItselfToHaveTheMemberLeftOut() throws IOException {
    try (CheatSchedule schedule = new CheatSchedule(8, FIVE)) {
      schedule.distrusted = Set.of("p1");
      schedule.corrupt("p1", Liar.Lie.SEATS_ITSELF, false);
      schedule.onAttempt =
          attempt -> assertThat(attempt.ledger().attempt().committee()).doesNotContainKey("p1");
      assertThat(schedule.run()).isNotEmpty();
    }
  }

  @Test
  void aDistrustedPeerIsNotRepairedWhenAnotherDies() throws IOException {
    try (CheatSchedule schedule = new CheatSchedule(6, PASSIVE)) {
      schedule.distrusted = Set.of("p4");
      schedule.onAttempt = attempt -> schedule.time.after(0, schedule.hosts.get("p2")::crash);
      assertThat(schedule.run())
          .filteredOn(ending -> ending.batch().start().equals(EventQueue.ORIGIN))
          .allMatch(Conclusion.Failed.class::isInstance);
    }
  }
}
