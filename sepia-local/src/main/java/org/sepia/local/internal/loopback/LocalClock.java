package org.sepia.local.internal.loopback;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.sepia.daemon.internal.Node;

/** The time of a local federation. It passes by itself, and jumps ahead to the end of a window. */
final class LocalClock implements InstantSource {
  private final long slowdown;
  private Instant origin;
  private long originNanos = System.nanoTime();

  /**
   * It passes more slowly than real time, and the more so the longer the round trip. No message is
   * lost here, so a time-out could only add repeats and elections to a busy machine's load.
   */
  LocalClock(Instant start, Duration roundTrip) {
    origin = start;
    slowdown = 5 + roundTrip.toMillis() / 100;
  }

  /** The real time from one {@link Node#tick} to the next. */
  Duration tick() {
    return Node.TICK.multipliedBy(slowdown);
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
