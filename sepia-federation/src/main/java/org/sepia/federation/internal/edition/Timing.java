package org.sepia.federation.internal.edition;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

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
  /** A day, an hour, a minute and a second. */
  public static final List<Long> UNIT_SECONDS = List.of(86_400L, 3600L, 60L, 1L);

  /** A positive duration as files and the names of batches have it, such as {@code 1h30m}. */
  public static String spell(Duration duration) {
    StringBuilder text = new StringBuilder();
    long rest = duration.toSeconds();
    for (int unit = 0; unit < UNIT_SECONDS.size(); unit++) {
      if (rest >= UNIT_SECONDS.get(unit)) {
        text.append(rest / UNIT_SECONDS.get(unit)).append("dhms".charAt(unit));
        rest %= UNIT_SECONDS.get(unit);
      }
    }
    return text.toString();
  }

  /** The start of the window that holds this instant. */
  public Instant windowOf(Instant time) {
    long seconds = time.getEpochSecond();
    return Instant.ofEpochSecond(seconds - Math.floorMod(seconds, window.toSeconds()));
  }
}
