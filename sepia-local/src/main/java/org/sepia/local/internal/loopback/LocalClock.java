package org.sepia.local.internal.loopback;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The time of a local federation. It passes by itself, and jumps ahead to the end of a window. */
final class LocalClock implements InstantSource {
  private final long slowdown;
  private Instant origin;
  private long originNanos = System.nanoTime();

  /**
   * The peers' time-outs suit a round trip of up to half a second. With a longer one, time passes
   * more slowly in proportion.
   */
  LocalClock(Instant start, Duration roundTrip) {
    origin = start;
    slowdown = 1 + roundTrip.toMillis() / 500;
  }

  @Override
  public synchronized Instant instant() {
    return origin.plusNanos((System.nanoTime() - originNanos) / slowdown);
  }

  synchronized void advanceTo(Instant time) {
    origin = Comparators.max(instant(), time);
    originNanos = System.nanoTime();
  }
}
