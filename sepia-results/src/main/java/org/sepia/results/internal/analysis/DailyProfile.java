package org.sepia.results.internal.analysis;

import java.time.Duration;
import java.util.Arrays;

/**
 * What each time of day looked like on the last seven days: from the second lowest to the second
 * highest. One odd day is thus ignored, while a weekend, or any change after two days, is usual.
 */
final class DailyProfile {
  private static final int DAYS = 7;
  private static final long DAY = Duration.ofDays(1).toSeconds();
  private static final long SLOT = Duration.ofMinutes(30).toSeconds();

  private final long window;
  private final long slot;
  private final int perDay;

  /** Rings by slot: which slot since 1970 each entry is of, and its levels' sum and number. */
  private final long[] slots;

  private final double[] sums;
  private final int[] counts;

  /** The ranges at the centres of the slots before and after the window's; NaN if unknown. */
  private final double[] lows = new double[2];

  private final double[] highs = new double[2];
  private long left = Long.MIN_VALUE;
  private long middle;
  private long slotEnd = Long.MIN_VALUE;
  private int entry;
  private double low;
  private double high;

  DailyProfile(long window) {
    this.window = window;
    slot = Math.max(window, SLOT);
    perDay = (int) Math.max(1, DAY / slot);
    slots = new long[DAYS * perDay + 2];
    Arrays.fill(slots, Long.MIN_VALUE);
    sums = new double[slots.length];
    counts = new int[slots.length];
  }

  /** Turns to the window that starts then, and says whether its time of day has been seen. */
  boolean moveTo(long second) {
    middle = second + window / 2;
    long sinceCentre = middle - slot / 2;
    if (left == Long.MIN_VALUE || sinceCentre >= (left + 1) * slot) {
      left = Math.floorDiv(sinceCentre, slot);
      range(0);
      range(1);
    }
    double along = (double) (sinceCentre - left * slot) / slot;
    low = along == 0 ? lows[0] : lows[0] + along * (lows[1] - lows[0]);
    high = along == 0 ? highs[0] : highs[0] + along * (highs[1] - highs[0]);
    return !Double.isNaN(low);
  }

  private void range(int side) {
    double lowest = Double.POSITIVE_INFINITY;
    double nextLowest = lowest;
    double highest = Double.NEGATIVE_INFINITY;
    double nextHighest = highest;
    int days = 0;
    int at = Math.floorMod(left + side, slots.length);
    for (long day = 1; day <= DAYS; day++) {
      at += at < perDay ? slots.length - perDay : -perDay;
      if (slots[at] == left + side - day * perDay) {
        double mean = sums[at] / counts[at];
        nextLowest = Math.min(nextLowest, Math.max(lowest, mean));
        lowest = Math.min(lowest, mean);
        nextHighest = Math.max(nextHighest, Math.min(highest, mean));
        highest = Math.max(highest, mean);
        days++;
      }
    }
    lows[side] = days == 0 ? Double.NaN : days < 3 ? lowest : nextLowest;
    highs[side] = days == 0 ? Double.NaN : days < 3 ? highest : nextHighest;
  }

  double low() {
    return low;
  }

  double high() {
    return high;
  }

  void add(double level) {
    if (middle >= slotEnd) {
      long number = Math.floorDiv(middle, slot);
      slotEnd = (number + 1) * slot;
      entry = Math.floorMod(number, slots.length);
      slots[entry] = number;
      sums[entry] = 0;
      counts[entry] = 0;
    }
    sums[entry] += level;
    counts[entry]++;
  }
}
