package org.sepia.inputpeer.internal.feed;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;

/**
 * Where an input peer reads one data source. One window is read at a time, and all other calls come
 * from the node's thread.
 */
@FunctionalInterface
public interface Feed {
  /**
   * The input of each of a batch's jobs, or nothing if the feed has nothing for the window yet. It
   * is called on a worker thread after the window's end, and again until an answer is journalled or
   * time runs out; then the peer abstains.
   */
  Optional<Reading> read(Batch batch) throws BadInputException;

  /** Why {@link #read} has just given nothing, for the audit log. */
  default String whyNothing(Batch batch) {
    return "The feed had nothing for this window in time.";
  }

  /**
   * The batch's submission or abstention is on disk, so the feed may let go of what it holds for
   * it. It is called on the node's thread, and a crash may come first.
   */
  default void journalled(Batch batch) {}

  /** Reading or sharing a window has thrown this. It is called on the worker thread. */
  default void failed(Throwable cause) {}

  /** Whether, after a start, it needs time to read again what it had of earlier windows. */
  default boolean replays() {
    return false;
  }

  /** How much it has left out since it was started, by reason. */
  default Map<String, Long> leftOut() {
    return Map.of();
  }

  /** What is wrong just now, in sentences that hold nothing private. */
  default List<String> problems() {
    return List.of();
  }

  default void close() {}
}
