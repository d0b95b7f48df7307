package org.sepia.capture.internal.sampling;

/** Counters that keys share. A key's value is the least of its counters. */
final class CountMinSketch {
  private final long[] counters;

  CountMinSketch(int entries) {
    counters = new long[entries];
  }

  /** To keep the counters from going negative, take away no more than the key's value. */
  void add(int[] positions, long amount) {
    for (int position : positions) {
      counters[position] += amount;
    }
  }

  long get(int[] positions) {
    long least = Long.MAX_VALUE;
    for (int position : positions) {
      least = Math.min(least, counters[position]);
    }
    return least;
  }
}
