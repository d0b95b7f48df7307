package org.sepia.inputpeer.internal.daemon;

import java.util.Optional;
import org.sepia.capture.BadInputException;
import org.sepia.net.internal.edition.Batch;

/** Where an input peer gets one data from. Calls come one at a time. */
@FunctionalInterface
public interface Feed {
  /**
   * The input of each of a batch's jobs, or nothing if the feed has nothing for the window yet. It
   * is called on a worker thread after the window's end, and again until an answer is journalled or
   * time runs out; then the peer abstains.
   */
  Optional<Reading> read(Batch batch) throws BadInputException;

  /**
   * The batch's submission or abstention is on disk, so the feed may let go of what it holds for
   * it. It is called on the node's thread, and a crash may come first.
   */
  default void journalled(Batch batch) {}
}
