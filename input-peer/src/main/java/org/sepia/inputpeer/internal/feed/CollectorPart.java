package org.sepia.inputpeer.internal.feed;

import java.util.List;
import java.util.Set;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;

/**
 * What one collector saw of a window.
 *
 * @param silent whether no record came, or no flow although a job counts those
 * @param shards the pieces of a divided source that it read, which no other part may hold
 * @param neverShare the list under which it was made
 */
record CollectorPart(Reading reading, boolean silent, Set<String> shards, List<Prefix> neverShare) {
  /** The reading, unless it would pass a dead feed off as a quiet one. */
  Reading whole(String data, WindowRules rules) throws BadInputException {
    if (silent && !rules.submitsSilent()) {
      throw new BadInputException(
          "Data source " + data,
          "no record came for this window, or none of the sort that a job counts"
              + (reading.warnings().isEmpty()
                  ? ""
                  : " (" + String.join(" ", reading.warnings()) + ")"),
          "check the sources and their clocks, or set silent = \"submit\" if it may be quiet");
    }
    return reading;
  }
}
