package org.sepia.results.internal.store;

import java.time.Instant;
import java.util.List;

/**
 * Acts on conclusions once they are journalled. It is called on the node's thread, so it waits for
 * nothing but the local disk. It gets each at least once, and never a failure after a result.
 */
@FunctionalInterface
public interface ResultSink {
  /**
   * Takes a conclusion, which replaces any earlier one of the same job and window.
   *
   * @throws java.io.UncheckedIOException to have it offered again, with a sentence for the operator
   */
  void accept(Conclusion conclusion);

  /** Takes back the failure of a window that has yet to end, as the clock was wrong. */
  default void retract(ResultStore.Entry failure) {}

  /** Carries on with what could not be done at once. It is called at each tick of the node. */
  default void tick(Instant now) {}

  /** What is wrong just now, as sentences for the operator. */
  default List<String> problems() {
    return List.of();
  }
}
