package org.sepia.local.internal.demo;

import com.google.common.hash.Hashing;
import java.util.Random;

/**
 * Randomness that depends only on the seed and on what is asked, so that any window of any network
 * can be generated alone, in any order and on any thread.
 */
record SeededRandom(long seed) {
  /** Independent dice for one purpose. */
  SeededRandom of(String purpose) {
    return of(purpose.hashCode());
  }

  /** Independent dice for one of many. */
  SeededRandom of(long index) {
    return new SeededRandom(
        Hashing.murmur3_128().newHasher().putLong(seed).putLong(index).hash().asLong());
  }

  /** The same numbers on every call, and on every JDK. */
  Random random() {
    return new Random(seed);
  }

  /** A standard normal variable that wanders, and forgets its value within two such periods. */
  double drift(int hour, int period) {
    double angle = Math.PI / 2 * (hour % period) / period;
    return Math.cos(angle) * of(hour / period).random().nextGaussian()
        + Math.sin(angle) * of(hour / period + 1).random().nextGaussian();
  }
}
