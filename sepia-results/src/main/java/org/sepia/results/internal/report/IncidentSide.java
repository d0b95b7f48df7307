package org.sepia.results.internal.report;

import static java.util.Comparator.comparing;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.analysis.Verdict;
import org.sepia.results.internal.analysis.Verdicts.State;
import org.sepia.results.internal.analysis.View;

/**
 * Our part in some anomalies, or the aggregate's. Each has a state, a start and an end of its own.
 *
 * @param anomalies those that the view shows, perhaps none; the one that tells it best is first
 */
record IncidentSide(View view, List<ChartedAnomaly> anomalies) {
  /** What is going on tells it best, and then a sum, which is the easiest to read. */
  static IncidentSide of(View view, List<ChartedAnomaly> weightiestFirst) {
    return new IncidentSide(
        view,
        weightiestFirst.stream()
            .filter(each -> each.shows(view))
            .sorted(
                comparing((ChartedAnomaly each) -> !each.is(State.ONGOING, view))
                    .thenComparing(each -> !each.series().isSum()))
            .toList());
  }

  boolean isEmpty() {
    return anomalies.isEmpty();
  }

  boolean is(State state) {
    return anomalies.stream().anyMatch(each -> each.is(state, view));
  }

  /** When any of its series was unusual. */
  RangeSet<Instant> times() {
    RangeSet<Instant> times = TreeRangeSet.create();
    for (ChartedAnomaly each : anomalies) {
      Timeline timeline = each.job().timeline();
      each.windows(view)
          .forEach(
              window -> times.add(Range.closedOpen(timeline.start(window), timeline.end(window))));
    }
    return times;
  }

  /** The end of its first unusual window, before which nobody could have known. */
  Instant noticed() {
    return Collections.min(
        anomalies.stream()
            .map(
                each -> {
                  Timeline timeline = each.job().timeline();
                  return timeline.end(timeline.indexOf(each.in(view).start()));
                })
            .toList());
  }

  /** From when to when, and whether that is the end. */
  Sentence course() {
    RangeSet<Instant> times = times();
    Instant start = times.span().lowerEndpoint();
    Instant end = times.span().upperEndpoint();
    String how = how(times);
    if (is(State.ONGOING)) {
      return Sentence.of(
          "%s since %s, %s so far.", how, start, Wording.duration(Duration.between(start, end)));
    }
    boolean seenToEnd =
        anomalies.stream()
            .filter(each -> each.in(view).end().equals(end))
            .flatMap(each -> each.series().verdicts(view).during(end, end.plusSeconds(1)).stream())
            .allMatch(Verdict::isJudged);
    String rest =
        is(State.UNRESOLVED) ? ", and not known to be over" : seenToEnd ? "" : " at least";
    return Sentence.of("%s from %s to %s%s.", how, start, end, rest);
  }

  /** A break in which nothing was judged is not known to be one. */
  private String how(RangeSet<Instant> times) {
    Set<Range<Instant>> breaks = times.complement().subRangeSet(times.span()).asRanges();
    boolean seen =
        breaks.stream()
            .flatMap(
                pause ->
                    anomalies.stream()
                        .map(
                            each ->
                                each.series()
                                    .verdicts(view)
                                    .during(pause.lowerEndpoint(), pause.upperEndpoint())))
            .flatMap(Set::stream)
            .anyMatch(Verdict::isJudged);
    return breaks.isEmpty() ? "unusual" : seen ? "unusual on and off" : "unusual whenever judged";
  }

  /** How far out its first series went. */
  Sentence peak() {
    ChartedAnomaly lead = anomalies.get(0);
    Anomaly.Excursion excursion = lead.in(view);
    boolean up = lead.anomaly().direction() == Anomaly.Direction.UP;
    double ratio = excursion.value() / excursion.threshold();
    // A ratio says nothing of values that crowd below a limit, or that are not both above zero.
    boolean telling =
        lead.job().terms().shape().limit() == null
            && excursion.value() > 0
            && excursion.threshold() > 0;
    return Sentence.of(
        "The worst window of %s had %s, %s the normal limit of %s.",
        lead.subject(view),
        Wording.amount(excursion.value()),
        telling ? Wording.times(ratio) : up ? "above" : "below",
        Wording.amount(excursion.threshold()));
  }
}
