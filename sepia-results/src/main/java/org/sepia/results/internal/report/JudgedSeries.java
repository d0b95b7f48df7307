package org.sepia.results.internal.report;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.Verdicts;
import org.sepia.results.internal.analysis.View;

/** A series on the page, with the detector's verdicts on both its views. */
final class JudgedSeries {
  private final Excerpt job;
  private final Series series;
  private final int line;
  private final Verdicts local;
  private final Verdicts aggregate;
  private final BitSet explained = new BitSet();

  /** Keeps no band, as a year of them is large. The line is the series' number on the page. */
  JudgedSeries(String self, Excerpt job, Series series, int line, Band ours, Band all) {
    this.job = job;
    this.series = series;
    this.line = line;
    local = ours.verdicts();
    aggregate = all.verdicts();
    IntStream.range(0, isAdditive() ? series.size() : 0)
        .filter(
            window -> aggregate.at(window).isUnusual() && local.at(window) == aggregate.at(window))
        .filter(window -> job.timeline().roster(window).inputs().contains(self))
        .filter(window -> excess(View.LOCAL, ours, window) >= excess(View.AGGREGATE, all, window))
        .filter(window -> position(View.LOCAL, window).equals(position(View.AGGREGATE, window)))
        .forEach(explained::set);
  }

  private double excess(View view, Band band, int window) {
    double value = series.value(view, window);
    return Math.max(value - band.high(window), band.low(window) - value);
  }

  Excerpt job() {
    return job;
  }

  Series series() {
    return series;
  }

  int line() {
    return line;
  }

  Verdicts verdicts(View view) {
    return view == View.LOCAL ? local : aggregate;
  }

  /** Whether our own excess adds to the aggregate, or may. */
  boolean isAdditive() {
    return job.terms().shape().additive() && !job.terms().shape().own();
  }

  /**
   * Whether our values can be subtracted. From a distinct count they cannot: others may share them.
   */
  boolean isSum() {
    return job.terms().shape().hasTotal();
  }

  /**
   * Whether the aggregate is unusual in a window by no more than we are. A large member's own
   * incident moves the total too.
   */
  boolean mayBeOurDoing(int window) {
    return explained.get(window);
  }

  boolean isOurDoing(int window) {
    return isSum() && mayBeOurDoing(window);
  }

  /** The series' name or, if it is whichever position is busiest, that position's where known. */
  String position(View view, int window) {
    if (!series.name().equals(Series.BUSIEST_OTHER)) {
      return series.name();
    }
    return job.job().snapshot(window).stream()
        .flatMap(snapshot -> snapshot.bins().stream())
        .filter(
            bin ->
                bin.value(view) > 0
                    && Math.abs(bin.value(view) - series.value(view, window)) <= 0.5)
        .map(Snapshot.Bin::label)
        .filter(
            label ->
                job.job()
                    .series(label)
                    .filter(own -> !Double.isNaN(own.value(view, window)))
                    .isEmpty())
        .findFirst()
        .orElse(series.name());
  }
}
