package org.sepia.capture.internal.scan;

import java.time.Duration;

/**
 * How gently a scan goes.
 *
 * @param rate the most connections that are opened in a second
 * @param connections the most that are open at once
 * @param timeout for one connection, from its opening to the end of its handshake
 */
public record ScanLimits(int rate, int connections, Duration timeout) {
  public static final ScanLimits USUAL = new ScanLimits(200, 32, Duration.ofSeconds(5));
  public static final int HIGHEST_RATE = 10_000;
  public static final int MOST_CONNECTIONS = 512;
  public static final int LONGEST_SECONDS = 60;
}
