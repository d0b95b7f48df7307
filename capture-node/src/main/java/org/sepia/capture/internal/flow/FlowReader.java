package org.sepia.capture.internal.flow;

import java.util.List;
import org.sepia.capture.internal.BadInputException;

/** The flows of one file or stream, in stored order. Whoever opened the stream closes it. */
public interface FlowReader {
  /**
   * Overwrites {@code flow} with the next flow, or returns false after the last. Damage can come to
   * light at the very end, so trust no total until this has returned false.
   */
  boolean next(FlowRecord flow) throws BadInputException;

  /** How many records so far held traffic but could not be delivered. */
  long skipped();

  /** Sentences on what was skipped or missing so far, for the peer's own operator. */
  default List<String> warnings() {
    return List.of();
  }

  /** Names the file and the place of the latest flow, for a message about it. */
  String place();
}
