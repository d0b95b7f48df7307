package org.sepia.internal.sharing;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.Kernels;

/**
 * Blocks of polynomials of degree t, each fixed by its secret and its values at t more points, and
 * their values at the other privacy peers' points.
 */
public final class Polynomials {
  private final Arithmetic field;

  /** For each point from 0, the weights that give the value there from the known ones. */
  private final long[][] weights;

  private final long[] known;

  /** The first of the t + 1 consecutive points that include the most known ones. */
  private final int first;

  /** Evaluates a block of polynomials. It belongs to one thread. */
  public interface Evaluator {
    /** Begins on the first so many words of the known blocks. */
    void start(int count);

    /** The values at a point, in a block that the next call may overwrite. */
    long[] at(int point);
  }

  /** For values known at these t points, and asked for at points up to {@code last}. */
  public Polynomials(Arithmetic field, long[] points, int last) {
    this.field = field;
    known = Longs.concat(new long[1], points);
    weights = new long[last + 1][];
    Arrays.setAll(weights, x -> field.weights(known, x));
    int t = points.length;
    first =
        Collections.max(
            IntStream.rangeClosed(1, last - t).boxed().toList(),
            Comparator.comparingLong(
                x -> Arrays.stream(points).filter(k -> x <= k && k <= x + t).count()));
  }

  /**
   * An evaluator that may overwrite its blocks.
   *
   * @param factor what the secrets are multiplied by
   * @param blocks the secrets, and then the values at each known point
   * @param spare t + 1 more blocks
   */
  public Evaluator evaluator(long factor, long[][] blocks, long[][] spare) {
    return field instanceof Kernels prime
        ? byDifferences(prime, factor, blocks, spare)
        : byWeights(factor, blocks, spare[0]);
  }

  private Arithmetic.Combination combination(int point, long factor) {
    long[] scaled = weights[point].clone();
    scaled[0] = field.multiply(scaled[0], factor);
    return field.combination(scaled);
  }

  private Evaluator byWeights(long factor, long[][] blocks, long[] values) {
    Arithmetic.@Nullable Combination[] combinations = new Arithmetic.Combination[weights.length];
    return new Evaluator() {
      private int count;

      @Override
      public void start(int count) {
        this.count = count;
      }

      @Override
      public long[] at(int point) {
        if (combinations[point] == null) {
          combinations[point] = combination(point, factor);
        }
        combinations[point].apply(blocks, 0, values, 0, count);
        return values;
      }
    };
  }

  /** Only the values at t + 1 consecutive points are interpolated, as far as they are not known. */
  private Evaluator byDifferences(Kernels prime, long factor, long[][] blocks, long[][] spare) {
    long[][] values = spare.clone();
    Arithmetic.@Nullable Combination[] combinations = new Arithmetic.Combination[values.length];
    for (int k = 0; k < values.length; k++) {
      int place = Longs.indexOf(known, first + k);
      if (place > 0) {
        values[k] = blocks[place];
      } else {
        combinations[k] = combination(first + k, factor);
      }
    }
    Differences differences = new Differences(prime, values);
    return new Evaluator() {
      @Override
      public void start(int count) {
        for (int k = 0; k < values.length; k++) {
          if (combinations[k] != null) {
            combinations[k].apply(blocks, 0, values[k], 0, count);
          }
        }
        differences.start(first, count);
      }

      @Override
      public long[] at(int point) {
        return differences.at(point);
      }
    };
  }
}
