package org.sepia.results.internal.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Stopwatch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Bounds;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.store.SampleConclusions;

/**
 * A generated year of five-minute windows with 21 counters, on disk. The times are printed, not
 * judged.
 */
class YearTest {
  private static final int DAY = 288;
  private static final int BLOCKS = 365 * DAY / SeriesBlock.WINDOWS + 1;
  private static final int COUNTERS = 21;
  private static final int FLOOD = 300 * DAY;
  private static final JobTerms VOLUME =
      SampleConclusions.job(
          "volume", "flows", new Sum(), Bounds.vector(COUNTERS, 1L << 40), Map.of());
  private static final Batch FIRST =
      SampleConclusions.batch(
          SampleConclusions.edition(1, SampleConclusions.START, 300, VOLUME), 0);
  private static final long SPAN = SeriesBlock.WINDOWS * 300L;
  private static final long ORIGIN = SampleConclusions.START.getEpochSecond() / SPAN * SPAN;

  @Test
  void aYearIsReadFromItsBlocksAloneAndHasOneAnomaly(@TempDir Path state) {
    Path file = state.resolve("journal.sqlite");
    try (Database database = Database.open(file)) {
      ResultJournal journal = SampleConclusions.journal(database);
      journal.conclude(
          SampleConclusions.sum(
              FIRST, VOLUME, SampleConclusions.ALL, new long[COUNTERS])); // era 1 and roster 1
      journal.transaction(() -> fill(database));
    }
    try (Database database = Database.open(file)) {
      Stopwatch loading = Stopwatch.createStarted();
      History history = new HistoryStore(database).series("a");
      loading.stop();
      Stopwatch analysing = Stopwatch.createStarted();
      Findings findings = Findings.of(history, Detector.daily());
      System.out.println("A year: loaded in " + loading + ", analysed in " + analysing);
      assertThat(history.jobs().get(0).timeline().size()).isEqualTo(BLOCKS * SeriesBlock.WINDOWS);
      assertThat(findings.notices()).isEmpty();
      assertThat(findings.anomalies())
          .extracting(Anomaly::series, Anomaly::scope, Anomaly::start)
          .containsExactly(
              tuple(
                  "position 3",
                  Anomaly.Scope.GLOBAL_ONLY,
                  Instant.ofEpochSecond(ORIGIN + FLOOD * 300L)));
    }
  }

  private static void fill(Database database) {
    SplittableRandom random = new SplittableRandom(1);
    double[] ours = new double[COUNTERS];
    double[] all = new double[COUNTERS];
    for (int number = 0; number < BLOCKS; number++) {
      SeriesBlock block = SeriesBlock.empty();
      for (int slot = 0; slot < SeriesBlock.WINDOWS; slot++) {
        int window = number * SeriesBlock.WINDOWS + slot;
        double cycle = 2 + Math.sin(2 * Math.PI * window / DAY);
        Arrays.setAll(ours, i -> cycle * random.nextInt(9_500, 10_500));
        Arrays.setAll(all, i -> cycle * random.nextInt(490_000, 510_000));
        all[3] *= window >= FLOOD && window < FLOOD + 12 ? 5 : 1;
        block.put(slot, 1, ours, all);
      }
      long start = ORIGIN + number * SPAN;
      database.update(
          "REPLACE INTO blocks VALUES (1, ?, ?, ?)", start, start + SPAN, block.bytes());
    }
  }
}
