package org.sepia.federation.internal.edition;

import java.time.Duration;
import java.time.Instant;

/**
 * A federation's clock. Windows are aligned to 1970-01-01 UTC.
 *
 * @param window how long a window is, in whole seconds
 * @param deadline how long after a window's end the privacy peers wait for submissions
 * @param keepShares how long after a window's end its shares are deleted, whatever the outcome
 * @param keepResults how long after a window's end the privacy peers hand out its results
 */
public record Timing(
    Duration window, Duration deadline, Duration keepShares, Duration keepResults) {
  /** The start of the window that holds this instant. */
  public Instant windowOf(Instant time) {
    long seconds = time.getEpochSecond();
    return Instant.ofEpochSecond(seconds - Math.floorMod(seconds, window.toSeconds()));
  }
}
