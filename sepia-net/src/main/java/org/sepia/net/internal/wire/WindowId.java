package org.sepia.net.internal.wire;

import com.google.common.hash.HashCode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * One window of one job.
 *
 * @param job the SHA-256 digest of the job's layout
 * @param start when the window begins, to the millisecond
 */
public record WindowId(HashCode job, Instant start) {
  /** Drops what the wire does not carry, so that both ends hold equal values. */
  public WindowId {
    start = start.truncatedTo(ChronoUnit.MILLIS);
  }

  @Override
  public String toString() {
    return "window " + start + " of job " + job.toString().substring(0, 12);
  }
}
