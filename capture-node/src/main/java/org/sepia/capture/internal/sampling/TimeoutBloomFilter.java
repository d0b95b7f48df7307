package org.sepia.capture.internal.sampling;

/** A Bloom filter of times. A collision can make a key look more recent, and never older. */
final class TimeoutBloomFilter {
  private final long[] times;

  TimeoutBloomFilter(int entries) {
    times = new long[entries];
  }

  void put(int[] positions, long time) {
    for (int position : positions) {
      times[position] = time;
    }
  }

  /** When the key was last put, or 0. */
  long get(int[] positions) {
    long oldest = Long.MAX_VALUE;
    for (int position : positions) {
      oldest = Math.min(oldest, times[position]);
    }
    return oldest;
  }
}
