package org.sepia.results.internal.report;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Verdicts.State;
import org.sepia.results.internal.analysis.View;

/** An anomaly in its surroundings. */
record ChartedAnomaly(JudgedSeries series, Anomaly anomaly) {
  Excerpt job() {
    return series.job();
  }

  boolean shows(View view) {
    return anomaly.in(view) != null;
  }

  /** In a view that {@link #shows} it. */
  Anomaly.Excursion in(View view) {
    return requireNonNull(anomaly.in(view));
  }

  /** The unusual windows of a view. */
  IntStream windows(View view) {
    return series.verdicts(view).windows(anomaly);
  }

  boolean is(State state, View view) {
    return shows(view) && series.verdicts(view).state(anomaly, job().current()) == state;
  }

  /** Whether either view is unusual in the job's latest window. */
  boolean isOngoing() {
    return job().current() && anomaly.end().equals(job().end());
  }

  /** Whether nothing in it points to the others. */
  boolean isOurs() {
    return windows(View.AGGREGATE).allMatch(series::mayBeOurDoing);
  }

  /** How much it matters: both its size and its length count. */
  double weight() {
    return Math.log(anomaly.size())
        * (double) Duration.between(anomaly.start(), anomaly.end()).toSeconds();
  }

  /** The position that it is about at a view's peak. A drop in the busiest one names none. */
  String position(View view) {
    return anomaly.direction() == Anomaly.Direction.UP
        ? series.position(view, job().timeline().indexOf(in(view).peak()))
        : series.series().name();
  }

  String subject(View view) {
    return Wording.series(job().terms(), position(view));
  }

  /** The series in words, as the views that show it name it. */
  String subject() {
    return Stream.of(View.values())
        .filter(this::shows)
        .map(this::subject)
        .distinct()
        .collect(Collectors.joining(" and "));
  }

  String way() {
    return anomaly.direction() == Anomaly.Direction.UP ? "up" : "down";
  }

  OverviewCard.Chart chart() {
    return new OverviewCard.Chart(
        series.line(), anomaly.start().getEpochSecond(), anomaly.end().getEpochSecond());
  }
}
