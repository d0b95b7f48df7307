package org.sepia.results.internal.report;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;

/**
 * The windows of a job that are shown: from one, by its number in the timeline, to the last.
 *
 * @param current whether the job keeps up with the others
 */
record Excerpt(JobHistory job, int from, boolean current) {
  String name() {
    return job.name();
  }

  StoredTerms terms() {
    return job.terms();
  }

  Timeline timeline() {
    return job.timeline();
  }

  int last() {
    return timeline().size() - 1;
  }

  IntStream windows() {
    return IntStream.rangeClosed(from, last());
  }

  Instant start() {
    return timeline().start(from);
  }

  Instant end() {
    return timeline().end(last());
  }

  Duration period() {
    return Duration.ofSeconds(terms().windowSeconds());
  }

  /** Whether the peer has no record of the time just before a window. */
  boolean followsGap(int window) {
    return window > from && timeline().end(window - 1).isBefore(timeline().start(window));
  }

  /** The snapshots by window. */
  List<Map.Entry<Integer, Snapshot>> snapshots() {
    return job.snapshots().stream()
        .map(snapshot -> Map.entry(timeline().indexOf(snapshot.window()), snapshot))
        .filter(
            entry ->
                entry.getKey() >= from
                    && entry.getKey() <= last()
                    && timeline().start(entry.getKey()).equals(entry.getValue().window()))
        .toList();
  }
}
