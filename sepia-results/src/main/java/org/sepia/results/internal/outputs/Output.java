package org.sepia.results.internal.outputs;

import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One {@code [outputs.NAME]} of a peer's file. */
public sealed interface Output {
  String name();

  /** The jobs whose results it takes; all if there are none. */
  List<String> jobs();

  default boolean takes(String job) {
    return jobs().isEmpty() || jobs().contains(job);
  }

  /**
   * What an output is told in place of results.
   *
   * @param expiry how long after the end of a window what it showed is still announced
   * @param minPeers how many input peers must have reported a key
   */
  record Announcements(boolean sightings, boolean anomalies, Duration expiry, int minPeers) {}

  /**
   * One that gets each conclusion or announcement, in order and at least once.
   *
   * @param announced null if it gets the conclusions
   * @param destination made only by a running peer
   */
  record Queued(
      String name,
      List<String> jobs,
      @Nullable Announcements announced,
      Function<InstantSource, Destination> destination)
      implements Output {}

  /** The latest aggregates, on the monitor's port. */
  record Metrics(String name, List<String> jobs) implements Output {}

  /**
   * The keys revealed lately, for something that may block them.
   *
   * @param expiry how long after the end of the last window that revealed it a key stays
   * @param minPeers how many input peers must have reported it
   */
  record Keys(
      String name,
      List<String> jobs,
      Duration expiry,
      int minPeers,
      int maxEntries,
      Safeguards safeguards,
      KeyListFormat format)
      implements Output {}
}
