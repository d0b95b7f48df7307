package org.sepia.results.internal.outputs;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What waits in the journal for one output. */
interface Backlog {
  /**
   * What is sent in one go.
   *
   * @param count how many of the backlog's entries it is
   * @param json null if it is no longer kept
   * @param remove takes it out of the backlog
   */
  record Delivery(String job, Instant window, int count, @Nullable String json, Runnable remove) {}

  /** Adds whatever a stored conclusion means for the output. Doing so twice may repeat it. */
  void add(String job, Instant window, Instant now);

  Optional<Delivery> first();

  int size();
}
