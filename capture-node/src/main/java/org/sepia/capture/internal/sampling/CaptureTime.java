package org.sepia.capture.internal.sampling;

/** Time by the packets' stamps, made to rise strictly even where they repeat or jump. */
final class CaptureTime {
  static final long SECOND = 1_000_000_000;

  /** Longer than every time-out, so that a stamp of 0 in a fresh table has expired. */
  private static final long LONGEST_STEP = 100 * SECOND;

  private long now = LONGEST_STEP;
  private long latest;

  long advance(long stamp) {
    long step = stamp - latest;
    // A small step back is reordering. A large one is a clock that was set, or a second capture.
    if (step > 0 || step < -SECOND) {
      latest = stamp;
    }
    now += Math.max(1, Math.min(step, LONGEST_STEP));
    return now;
  }
}
