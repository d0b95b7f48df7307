package org.sepia.protocols;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.RoundingMode;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;

/**
 * A bitmap from whose number of ones alone the number of distinct keys can be estimated, so that a
 * sketched count opens no more than an exact one.
 *
 * <p>It has levels of K cells, after Flajolet and Martin. A key sets one cell, on level j with
 * probability 2^-(j+1); the last level takes the rest. Doubling the keys fills about one more
 * level, and the relative standard error is at most 0.69 / sqrt(K), which is 0.27%.
 */
final class DistinctSketch {
  private static final int CELL_BITS = 16;
  private static final int CELLS = 1 << CELL_BITS;

  /** An honest peer passes a level's limit with probability under e^-32, and any under 2^-40. */
  private static final double TAIL = 32;

  private final int events;
  private final long capacity;
  private final int levels;

  /** A sketch whose last level is at most a quarter full when the job has the most keys it can. */
  DistinctSketch(Job job) {
    events = job.bounds().length();
    capacity = (long) job.inputPeers() * events;
    levels = 1 + LongMath.log2(1 + 4 * capacity / CELLS, RoundingMode.CEILING);
  }

  int size() {
    return levels * CELLS;
  }

  long[] bitmap(KeyHash hash, Set<Key> keys) {
    long[] bitmap = new long[size()];
    for (Key key : keys) {
      long bits = hash.of(key);
      int level = Math.min(levels - 1, Long.numberOfLeadingZeros(bits));
      bitmap[level * CELLS + ((int) bits & (CELLS - 1))] = 1;
    }
    return bitmap;
  }

  /**
   * For each level, the most cells that one input peer's events fill. Cells are negatively
   * associated, so Bernstein's inequality holds as if they were independent.
   */
  long[] limits() {
    long[] limits = new long[levels];
    for (int level = 0; level < levels; level++) {
      double full = -StrictMath.expm1(events * StrictMath.log1p(-share(level) / CELLS));
      double margin = Math.sqrt(2 * TAIL * CELLS * full * (1 - full)) + 2 * TAIL / 3;
      limits[level] = Math.min(Math.min(CELLS, events), (long) Math.ceil(CELLS * full + margin));
    }
    return limits;
  }

  /** Clears the cells of each level that are beyond its limit, and says whether there were any. */
  @CanIgnoreReturnValue
  boolean clip(long[] bitmap) {
    long[] room = limits();
    for (int cell = 0; cell < bitmap.length; cell++) {
      if (bitmap[cell] != 0 && room[cell / CELLS]-- <= 0) {
        bitmap[cell] = 0;
      }
    }
    return Longs.min(room) < 0;
  }

  /** The probability that a key is on this level. */
  private double share(int level) {
    return Math.scalb(1.0, -Math.min(level + 1, levels - 1));
  }

  /** The number of keys for which this many ones are expected. */
  double estimate(long ones) {
    double low = 0;
    double high = 2.0 * capacity;
    while (high - low > 0.01) {
      double middle = (low + high) / 2;
      if (overCells(middle, load -> -StrictMath.expm1(-load)) < ones) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The spread of the number of ones, divided by how fast that number grows with the keys. */
  double standardError(double keys) {
    if (keys < 1) {
      return 0;
    }
    double slope = slope(keys);
    double independent = overCells(keys, load -> -StrictMath.exp(-load) * StrictMath.expm1(-load));
    return Math.sqrt(Math.max(0, independent - keys * slope * slope)) / slope;
  }

  /** How many ones a further key adds, on average. */
  double slope(double keys) {
    return keys < 1 ? 1 : overCells(keys, load -> load * StrictMath.exp(-load)) / keys;
  }

  /** The sum over all cells of a function of the number of keys expected in the cell. */
  private double overCells(double keys, DoubleUnaryOperator ofLoad) {
    double sum = 0;
    for (int level = 0; level < levels; level++) {
      sum += CELLS * ofLoad.applyAsDouble(keys * share(level) / CELLS);
    }
    return sum;
  }
}
