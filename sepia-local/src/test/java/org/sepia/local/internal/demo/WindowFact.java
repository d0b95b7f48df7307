package org.sepia.local.internal.demo;

import static com.google.common.base.Preconditions.checkState;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.analysis.View;

/**
 * One view of one series in one window, with the normal range that the chart draws for it.
 *
 * @param line the series' number on the page
 * @param unusual whether the detector counts it to an anomaly
 */
record WindowFact(
    JobHistory job,
    int line,
    View view,
    long from,
    long to,
    double value,
    double low,
    double high,
    boolean unusual) {
  /** A verdict depends on no later window, so the whole week's serve for every cut of it. */
  static List<WindowFact> all(History history) {
    List<WindowFact> facts = new ArrayList<>();
    int line = 0;
    for (JobHistory job : history.jobs()) {
      Timeline timeline = job.timeline();
      for (Series series : job.series()) {
        for (View view : View.values()) {
          Band band = Band.of(job, series, view, Detector.daily());
          for (int i = 0; i < timeline.size(); i++) {
            WindowFact fact =
                new WindowFact(
                    job,
                    line,
                    view,
                    timeline.startSecond(i),
                    timeline.end(i).getEpochSecond(),
                    series.value(view, i),
                    band.low(i),
                    band.high(i),
                    band.verdicts().at(i).isUnusual());
            checkState(
                !fact.unusual() || fact.excess() > -1e-6, "An unusual value is in its range.");
            facts.add(fact);
          }
        }
        line++;
      }
    }
    return facts;
  }

  boolean judged() {
    return !Double.isNaN(low);
  }

  boolean normal() {
    return !unusual && excess() <= 1e-9;
  }

  /** By how much it is outside its range; NaN if it has none. */
  double excess() {
    return Math.max(value - high, low - value);
  }

  /** Quicker than comparing their jobs. */
  boolean sameAs(WindowFact other) {
    return line == other.line && view == other.view && from == other.from;
  }

  boolean overlaps(long start, long end) {
    return to > start && from < end;
  }

  Roster roster() {
    return job.timeline().roster(job.timeline().indexOf(Instant.ofEpochSecond(from)));
  }
}
