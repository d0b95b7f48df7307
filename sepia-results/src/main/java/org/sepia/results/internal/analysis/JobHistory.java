package org.sepia.results.internal.analysis;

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
}
