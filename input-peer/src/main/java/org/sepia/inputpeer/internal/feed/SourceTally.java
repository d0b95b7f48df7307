package org.sepia.inputpeer.internal.feed;

/** What one source gave while a window was open: the records counted in it, and those lost. */
final class SourceTally {
  /** A source that loses more than one record in so many is not complete. */
  private static final int ONE_IN = 20;

  // A quiet window is not given up for one stray record, or for a few torn lines.
  private static final int STRAY_RECORDS = 1;
  private static final int TORN_RECORDS = 10;

  long counted;

  /** Of those counted, the ones that came after the window in which they ended had closed. */
  long carried;

  /** Late, or from the future. */
  long misdated;

  long unreadable;

  /** Datagrams or packets that came too fast. */
  long overflows;

  /** Whether they may have held a real share of the records. A datagram holds about 30. */
  boolean overflowed() {
    return overflows * 30 * ONE_IN > counted;
  }

  /**
   * A window's own late records come after it has been shared, so those that came while it was open
   * stand for them.
   */
  boolean lostTooMany() {
    long lost =
        (misdated > STRAY_RECORDS ? misdated : 0) + (unreadable > TORN_RECORDS ? unreadable : 0);
    return lost * ONE_IN > counted + lost;
  }

  String loss() {
    return "lost %d of %d records during the window, %d for their times and %d as unreadable"
        .formatted(misdated + unreadable, counted + misdated + unreadable, misdated, unreadable);
  }

  String remedy() {
    return misdated >= unreadable
        ? "check its clock and time-zone, or set time = \"arrival\""
        : "see what 'sepia inspect' says of its records";
  }
}
