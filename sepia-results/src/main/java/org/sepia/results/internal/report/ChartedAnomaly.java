package org.sepia.results.internal.report;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Objects;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Anomaly.Excursion;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;

/**
 * An anomaly in its surroundings.
 *
 * @param line the number of its series on the page
 */
record ChartedAnomaly(Excerpt job, Series series, int line, Anomaly anomaly, Reach reach) {
  static ChartedAnomaly of(Excerpt job, Series series, int line, Anomaly anomaly) {
    Reach reach =
        switch (anomaly.scope()) {
          case LOCAL_ONLY -> Reach.LOCAL;
          case GLOBAL_ONLY -> Reach.GLOBAL;
          case BOTH -> isOurDoing(job, series, anomaly) ? Reach.LOCAL : Reach.BOTH;
        };
    return new ChartedAnomaly(job, series, line, anomaly, reach);
  }

  /**
   * A large member's own incident moves the total too. It is that if the total gave no warning and,
   * at its worst, would have been normal without our excess. Only additive values can be
   * subtracted.
   */
  private static boolean isOurDoing(Excerpt job, Series series, Anomaly anomaly) {
    Excursion ours = requireNonNull(anomaly.local());
    Excursion all = requireNonNull(anomaly.aggregate());
    double ourExcess = series.local(job.timeline().indexOf(all.peak())) - ours.threshold();
    return job.terms().shape().additive()
        && anomaly.lead().isZero()
        && ourExcess / (all.value() - all.threshold()) >= 1;
  }

  long from() {
    return anomaly.start().getEpochSecond();
  }

  long to() {
    return anomaly.end().getEpochSecond();
  }

  /** How much it matters: both its size and its length count. */
  double weight() {
    return Math.log(anomaly.size()) * (double) (to() - from());
  }

  /** Whether it lasted into the job's latest result. */
  boolean isOngoing() {
    return job.lastResult().stream()
        .anyMatch(window -> job.timeline().start(window).isBefore(anomaly.end()));
  }

  /** Its series in words, or the very position if the series is whichever is busiest. */
  String subject() {
    String name = series.name();
    if (name.equals(Series.BUSIEST_OTHER)) {
      Excursion ours = anomaly.local();
      Excursion seen = ours != null ? ours : requireNonNull(anomaly.aggregate());
      name =
          job.job().snapshots().stream()
              .filter(snapshot -> snapshot.window().equals(seen.peak()))
              .flatMap(snapshot -> snapshot.bins().stream())
              .filter(bin -> job.job().series(bin.label()).isEmpty())
              .max(
                  Comparator.comparingLong(
                      bin ->
                          ours == null
                              ? bin.aggregate()
                              : Objects.requireNonNullElse(bin.local(), 0L)))
              .filter(bin -> anomaly.direction() == Anomaly.Direction.UP)
              .map(Snapshot.Bin::label)
              .orElse(name);
    }
    return Wording.series(job.terms(), name);
  }
}
