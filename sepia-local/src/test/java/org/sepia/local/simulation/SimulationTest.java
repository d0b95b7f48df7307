package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;

/**
 * The real nodes, journals, Raft and protocols under a fake clock, disk and network. {@code
 * -Dsepia.schedules=5000} runs more seeds, and {@code -Dsepia.seed=N} begins at another.
 */
@Execution(ExecutionMode.CONCURRENT) // or the other threads would end long before this class
class SimulationTest {
  private static final int SCHEDULES = Integer.getInteger("sepia.schedules", 24);
  private static final long FIRST_SEED = Long.getLong("sepia.seed", 0);

  @TempDir Path backups;

  @Test
  @Timeout(value = 6, unit = TimeUnit.HOURS)
  void noScheduleOfFaultsBreaksAPromise() throws IOException {
    Schedule.Tally total = new Schedule.Tally(0, 0, 0, 0);
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
      total = total.plus(run(seed));
    }
    System.out.println(SCHEDULES + " schedules: " + total);
    assertThat(total.results()).isPositive();
  }

  @Test
  @Timeout(value = 6, unit = TimeUnit.HOURS)
  void periodsQuestionsAndReplaysKeepTheirPromises() throws IOException, BadInputException {
    Multiset<String> total = HashMultiset.create();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + Math.max(1, SCHEDULES / 4); seed++) {
      try (SpanSchedule schedule = new SpanSchedule(seed, backups)) {
        try {
          schedule.run();
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError(
              "Seed " + seed + ": " + e.getMessage() + "\n" + schedule.story(), e);
        }
        total.addAll(schedule.tally);
      }
    }
    System.out.println("Schedules with spans: " + total);
    assertThat(total).contains("PERIOD", "scanner", "REPLAY", "QUESTION", "refused", "void");
  }

  @Test
  @Timeout(value = 6, unit = TimeUnit.HOURS)
  void aWindowHasOneNoisyValueAndNoBudgetIsPassed() throws IOException {
    Multiset<String> total = HashMultiset.create();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + Math.max(2, SCHEDULES / 20); seed++) {
      try (NoiseSchedule schedule = new NoiseSchedule(seed, backups)) {
        try {
          schedule.run();
        } catch (AssertionError | RuntimeException e) {
          throw new AssertionError(
              "Seed " + seed + ": " + e.getMessage() + "\n" + schedule.story(), e);
        }
        total.addAll(schedule.tally);
      }
    }
    System.out.println("Schedules with noise: " + total);
    assertThat(total)
        .contains("another committee", "within a budget", "budgets spent", "opened, active");
  }

  /** A full disk meets a Raft election (302, 534) or the end of a window (639, 898). */
  @ParameterizedTest
  @ValueSource(longs = {302, 534, 639, 898})
  void aFullDiskAtTheWorstMomentBreaksNoPromise(long seed) throws IOException {
    assertThat(run(seed).results()).isPositive();
  }

  @Test
  void aDisqualifiedSubmissionKeepsNoSpareOffTheCommittee() throws IOException {
    for (long seed = 0; ; seed++) {
      try (Schedule schedule = new Schedule(seed, backups)) {
        if (schedule.hasOneSpare()) {
          Schedule.Tally tally = schedule.runWithACheatAgainstTheSpare();
          assertThat(tally.failures()).as(schedule::story).isZero();
          assertThat(tally.results()).isPositive();
          return;
        }
      }
    }
  }

  @Test
  void aSeedGivesTheSameScheduleAgain() throws IOException {
    try (Schedule first = new Schedule(7, backups);
        Schedule second = new Schedule(7, backups)) {
      assertThat(first.run()).isEqualTo(second.run());
      assertThat(first.story()).isEqualTo(second.story());
    }
  }

  private Schedule.Tally run(long seed) throws IOException {
    try (Schedule schedule = new Schedule(seed, backups)) {
      try {
        return schedule.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "Seed " + seed + ": " + e.getMessage() + "\n" + schedule.story(), e);
      }
    }
  }
}
