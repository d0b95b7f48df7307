package org.sepia.results.internal.report;

import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.store.Span;

/** The windows of a job that are shown, by their numbers in its timeline, {@code to} excluded. */
record Excerpt(JobHistory job, int from, int to) {
  static Excerpt of(JobHistory job, Span span) {
    Timeline timeline = job.timeline();
    return new Excerpt(job, timeline.indexOf(span.since()), timeline.indexOf(span.until()));
  }

  String name() {
    return job.name();
  }

  StoredTerms terms() {
    return job.terms();
  }

  Timeline timeline() {
    return job.timeline();
  }

  Instant start() {
    return timeline().start(from);
  }

  Instant end() {
    return timeline().end(to - 1);
  }

  /** Whether the peer has no record of the time just before a window. */
  boolean followsGap(int window) {
    return window > from && timeline().end(window - 1).isBefore(timeline().start(window));
  }

  /** The last window that has a result. */
  OptionalInt lastResult() {
    return IntStream.iterate(to - 1, window -> window >= from, window -> window - 1)
        .filter(window -> !timeline().roster(window).failed())
        .findFirst();
  }

  List<Snapshot> snapshots() {
    return job.snapshots().stream()
        .filter(
            snapshot -> !snapshot.window().isBefore(start()) && snapshot.window().isBefore(end()))
        .toList();
  }
}
