package org.sepia.results.internal.analysis;

import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;

/** The verdict on each window in one view of a series. */
public final class Verdicts {
  /** How one view stands in an anomaly. */
  public enum State {
    /** Unusual in the latest window. */
    ONGOING,
    /** Unusual when it was last judged, which was before the latest window. */
    UNRESOLVED,
    ENDED,
    /** Within its range throughout. */
    NORMAL,
    /** Never unusual, but not known to be normal throughout. */
    UNKNOWN
  }

  private final Timeline timeline;
  private final View view;
  private final Verdict[] verdicts;

  Verdicts(Timeline timeline, View view, Verdict[] verdicts) {
    this.timeline = timeline;
    this.view = view;
    this.verdicts = verdicts;
  }

  public Verdict at(int window) {
    return verdicts[window];
  }

  public Verdict latest() {
    return verdicts[verdicts.length - 1];
  }

  /**
   * Those that were given in a span. Any part of it without a window counts as having no result.
   */
  public Set<Verdict> during(Instant from, Instant to) {
    Set<Verdict> found = EnumSet.noneOf(Verdict.class);
    Instant covered = from;
    for (int window : timeline.overlapping(from, to).toArray()) {
      if (timeline.start(window).isAfter(covered)) {
        found.add(Verdict.NO_RESULT);
      }
      found.add(verdicts[window]);
      covered = timeline.end(window);
    }
    if (covered.isBefore(to)) {
      found.add(Verdict.NO_RESULT);
    }
    return found;
  }

  /** The windows that make up an anomaly of this series in this view. */
  public IntStream windows(Anomaly anomaly) {
    return timeline
        .overlapping(anomaly.start(), anomaly.end())
        .filter(window -> verdicts[window] == Verdict.of(anomaly.direction()));
  }

  /**
   * How this view stands in an anomaly of this series.
   *
   * @param current whether the job {@link History#isCurrent is current}
   */
  public State state(Anomaly anomaly, boolean current) {
    Anomaly.Excursion excursion = anomaly.in(view);
    if (excursion == null) {
      return during(anomaly.start(), anomaly.end()).equals(Set.of(Verdict.NORMAL))
          ? State.NORMAL
          : State.UNKNOWN;
    }
    int next = timeline.indexOf(excursion.end());
    if (next == verdicts.length && current) {
      return State.ONGOING;
    }
    return IntStream.range(next, verdicts.length).anyMatch(window -> verdicts[window].isJudged())
        ? State.ENDED
        : State.UNRESOLVED;
  }
}
