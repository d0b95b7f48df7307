package org.sepia.privacypeer.internal.daemon;

import java.util.function.Consumer;

/** Carries out assignments together with the other members of their committees. */
@FunctionalInterface
public interface AssignmentExecutor {
  /**
   * Starts one, without waiting.
   *
   * @param done told once how it ended, on any thread
   * @return what stops it early
   */
  Runnable start(Assignment assignment, Consumer<Assignment.Product> done);
}
