package org.sepia.results.internal.report;

import static java.util.Comparator.comparing;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.analysis.Verdict;
import org.sepia.results.internal.analysis.Verdicts.State;
import org.sepia.results.internal.analysis.View;

/**
 * Anomalies that are told as one event, and whom it reaches: in the latest windows while it is
 * going on, and otherwise at any time. A side is spared only if it is known to be normal.
 */
final class Incident {
  /** Whether a side is affected, the strongest answer last. */
  enum Affected {
    NO,
    PERHAPS,
    YES
  }

  private final List<ChartedAnomaly> anomalies;
  private final List<ChartedAnomaly> overlapping;
  private final boolean ongoing;
  private final Instant start;
  private final Instant end;

  /**
   * Of some anomalies, the weightiest first.
   *
   * @param overlapping these, and all that may be of the same time
   */
  Incident(List<ChartedAnomaly> anomalies, List<ChartedAnomaly> overlapping) {
    this.anomalies = anomalies;
    this.overlapping = overlapping;
    ongoing = anomalies.stream().anyMatch(ChartedAnomaly::isOngoing);
    start = Collections.min(Lists.transform(anomalies, each -> each.anomaly().start()));
    end = Collections.max(Lists.transform(anomalies, each -> each.anomaly().end()));
  }

  List<ChartedAnomaly> anomalies() {
    return anomalies;
  }

  Instant start() {
    return start;
  }

  Instant end() {
    return end;
  }

  boolean isOngoing() {
    return ongoing;
  }

  /** Whether it has dropped out of sight rather than ended. */
  boolean isUnresolved() {
    return !ongoing && Stream.of(View.values()).anyMatch(view -> side(view).is(State.UNRESOLVED));
  }

  double weight() {
    return anomalies.get(0).weight();
  }

  IncidentSide side(View view) {
    return IncidentSide.of(view, anomalies);
  }

  Reach reach() {
    if (series(View.AGGREGATE).findAny().isEmpty()) {
      return Reach.OWN;
    }
    Affected us = affected(View.LOCAL);
    Affected others = affected(View.AGGREGATE);
    if (us != Affected.YES) {
      return us == Affected.NO && others == Affected.YES
          ? Reach.GLOBAL
          : Reach.GLOBAL_PERHAPS_LOCAL;
    }
    return switch (others) {
      case YES -> Reach.BOTH;
      case PERHAPS -> Reach.LOCAL_PERHAPS_GLOBAL;
      case NO -> Reach.LOCAL;
    };
  }

  private Affected affected(View view) {
    Affected shown = shown(view, ongoing);
    if (shown != Affected.NO) {
      return shown;
    }
    // What is unusual here is our doing, or else it is found elsewhere.
    Set<Verdict> verdicts = ongoing ? latest(view) : during(view, start, end);
    return verdicts.stream().allMatch(verdict -> verdict == Verdict.NORMAL || verdict.isUnusual())
            && !verdicts.isEmpty()
            && elsewhere(view, ongoing).isEmpty()
        ? Affected.NO
        : Affected.PERHAPS;
  }

  /** What its own anomalies show of a side: in the latest windows, or in all. */
  Affected shown(View view, boolean latest) {
    return anomalies.stream()
        .map(each -> shown(each, view, latest))
        .reduce(Affected.NO, Comparators::max);
  }

  private Affected shown(ChartedAnomaly anomaly, View view, boolean latest) {
    return windows(anomaly, view, latest)
        .mapToObj(window -> view == View.LOCAL ? Affected.YES : others(anomaly, window))
        .reduce(Affected.NO, Comparators::max);
  }

  private IntStream windows(ChartedAnomaly anomaly, View view, boolean latest) {
    if (latest) {
      return anomaly.is(State.ONGOING, view)
          ? IntStream.of(anomaly.job().last())
          : IntStream.empty();
    }
    Timeline timeline = anomaly.job().timeline();
    return anomaly
        .windows(view)
        .filter(
            window -> timeline.end(window).isAfter(start) && timeline.start(window).isBefore(end));
  }

  /**
   * What an unusual aggregate says of the others. We cannot be subtracted from an entropy, so one
   * that moved only along with our own sums may be our doing.
   */
  private Affected others(ChartedAnomaly anomaly, int window) {
    JudgedSeries series = anomaly.series();
    if (series.isAdditive()) {
      return series.isOurDoing(window)
          ? Affected.NO
          : series.mayBeOurDoing(window) ? Affected.PERHAPS : Affected.YES;
    }
    Timeline timeline = anomaly.job().timeline();
    int first = timeline.indexOf(anomaly.in(View.AGGREGATE).start());
    return ourSumsMoved(timeline, first) && ourSumsMoved(timeline, window)
        ? Affected.PERHAPS
        : Affected.YES;
  }

  private boolean ourSumsMoved(Timeline timeline, int window) {
    return series(View.LOCAL)
        .filter(JudgedSeries::isAdditive)
        .flatMap(
            each ->
                each
                    .verdicts(View.LOCAL)
                    .during(timeline.start(window), timeline.end(window))
                    .stream())
        .anyMatch(Verdict::isUnusual);
  }

  /** The anomalies of other incidents that show a side as unusual at the same time. */
  List<ChartedAnomaly> elsewhere(View view, boolean latest) {
    return overlapping.stream()
        .filter(
            other ->
                windows(other, view, latest)
                    .anyMatch(window -> view == View.LOCAL || !other.series().isOurDoing(window)))
        .filter(other -> !anomalies.contains(other))
        .toList();
  }

  /** The verdicts on a view of its series in a span, as far as each has come. */
  Set<Verdict> during(View view, Instant from, Instant to) {
    Set<Verdict> verdicts = EnumSet.noneOf(Verdict.class);
    series(view)
        .forEach(
            each ->
                verdicts.addAll(
                    each.verdicts(view).during(from, Comparators.min(to, each.job().end()))));
    return verdicts;
  }

  /** The verdicts on a view of its series in the latest windows. */
  Set<Verdict> latest(View view) {
    return series(view)
        .filter(each -> each.job().current())
        .map(each -> each.verdicts(view).latest())
        .collect(Collectors.toSet());
  }

  /** Those of its series that have a view. */
  Stream<JudgedSeries> series(View view) {
    return anomalies.stream()
        .map(ChartedAnomaly::series)
        .distinct()
        .filter(each -> each.job().job().views().contains(view));
  }

  /** The anomaly that tells it best: one that bears out its reach, and then a sum. */
  ChartedAnomaly lead() {
    return Collections.max(
        anomalies,
        comparing(
                (ChartedAnomaly each) ->
                    Stream.of(View.values())
                        .filter(view -> shown(each, view, ongoing) == Affected.YES)
                        .count())
            .thenComparing(ChartedAnomaly::isOngoing)
            .thenComparing(each -> each.series().isSum())
            .thenComparingDouble(ChartedAnomaly::weight));
  }
}
