package org.sepia.results.internal.analysis;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * One job's past.
 *
 * @param terms the latest
 * @param series each as long as the timeline
 * @param snapshots of the latest windows with a result, oldest first; none for a single number
 */
public record JobHistory(
    StoredTerms terms, Timeline timeline, List<Series> series, List<Snapshot> snapshots) {
  private static final int LATE_WINDOWS = 3;

  public JobHistory {
    series = List.copyOf(series);
    snapshots = List.copyOf(snapshots);
  }

  public String name() {
    return terms.job();
  }

  public Optional<Series> series(String name) {
    return series.stream().filter(one -> one.name().equals(name)).findAny();
  }

  /** As it was with only the windows that start before then, if there are any. */
  Optional<JobHistory> before(Instant time) {
    int size = timeline.indexOf(time);
    if (size == 0 || size == timeline.size()) {
      return Optional.of(this).filter(all -> size > 0);
    }
    return Optional.of(
        new JobHistory(
            timeline.terms(size - 1),
            timeline.first(size),
            series.stream().map(one -> one.first(size)).toList(),
            snapshots.stream().filter(snapshot -> snapshot.window().isBefore(time)).toList()));
  }

  /** The start of the latest window. */
  public Instant latest() {
    return timeline.start(timeline.size() - 1);
  }

  /** By when a later window should long have ended, at the job's own pace. */
  public Instant overdue() {
    return timeline.end(timeline.size() - 1).plusSeconds(LATE_WINDOWS * terms.windowSeconds());
  }

  /** Ours, and the aggregate unless each member's result is its own. */
  public List<View> views() {
    return terms.shape().own() ? List.of(View.LOCAL) : List.of(View.values());
  }

  /** Whether a series is not just a leftover of earlier terms, for all the latest window shows. */
  public boolean follows(Series one) {
    int last = timeline.size() - 1;
    return timeline.roster(last).failed()
        || views().stream().anyMatch(view -> !Double.isNaN(one.value(view, last)));
  }

  /** The inside of one window, if it is still at hand. */
  public Optional<Snapshot> snapshot(int window) {
    int at =
        Collections.binarySearch(
            Lists.transform(snapshots, Snapshot::window), timeline.start(window));
    return at < 0 ? Optional.empty() : Optional.of(snapshots.get(at));
  }
}
