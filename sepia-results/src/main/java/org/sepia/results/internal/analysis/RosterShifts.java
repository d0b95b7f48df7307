package org.sepia.results.internal.analysis;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Makes aggregates over different rosters comparable. A roster's shift is the step that the level
 * took in its first windows. Taken off, the baseline goes on as if nobody had come or gone, and an
 * anomaly that was under way stays one.
 */
final class RosterShifts {
  /** The windows from which a shift is measured, and which get no verdict. */
  private static final int SETTLING = 3;

  /** A shift that has not been used for this long is measured again. */
  private static final long STALE = Duration.ofDays(1).toSeconds();

  /** By then the daily profile has learnt the new roster's own shape. */
  private static final long FAMILIAR = Duration.ofDays(2).toSeconds();

  private static final class Shift {
    double amount;
    double doubt;
    int windows;
    long first;
    long last;
  }

  private final Map<Integer, Shift> shifts = new HashMap<>();
  private Shift current = new Shift();
  private int roster = -1;
  private boolean changed;
  private double origin;

  /** How far the latest shifted levels lay from the baseline's centre, and the latest itself. */
  private double stray;

  private double latest;
  private boolean wasRanged;

  /**
   * Takes a window, and says whether it can be shifted yet.
   *
   * @param ranged whether the centre is one of the baseline's normal range
   */
  boolean take(int number, long second, double level, double centre, boolean ranged) {
    changed = number != roster && roster >= 0;
    if (number != roster) {
      origin = current.amount;
      Shift known = shifts.get(number);
      current = known != null && second - known.last < STALE ? known : new Shift();
      if (current.windows == 0) {
        current.first = second;
        current.windows = roster < 0 ? SETTLING : 0;
        shifts.put(number, current);
      }
      roster = number;
    }
    current.last = second;
    if (current.windows < SETTLING) {
      double expected = ranged && wasRanged ? centre + stray : latest;
      current.amount += (level - expected - current.amount) / ++current.windows;
      current.doubt = Math.abs(current.amount - origin) / 2;
      return false;
    }
    latest = level - current.amount;
    stray = wasRanged ? (stray + latest - centre) / 2 : latest - centre;
    wasRanged = ranged;
    return true;
  }

  /** Whether the last window's roster differs from that of the one before. */
  boolean changed() {
    return changed;
  }

  double amount() {
    return current.amount;
  }

  /** Those who came or went have a daily cycle of their own, which one shift cannot follow. */
  double doubt() {
    return current.last - current.first < FAMILIAR ? current.doubt : 0;
  }
}
