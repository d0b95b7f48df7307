package org.sepia.internal.engine;

import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;

/**
 * Random linear combinations of a lane's errors in one field: of what was reshared, less what came
 * out. Each group has its own coefficients, from its key, and each member keeps an additive part of
 * each of its groups' combinations. If any error is not 0, a wholly honest group's combinations are
 * all 0 with probability under 2^-55.
 */
abstract sealed class ErrorFold {
  /** A cheat has one try in each lane that runs beside the others, and in each attempt. */
  private static final int SOUNDNESS_BITS = 55;

  final ActiveLane lane;
  final int[] groups;
  final long[] coefficients = new long[Row.BLOCK];

  private ErrorFold(ActiveLane lane) {
    this.lane = lane;
    groups = lane.groups().own();
  }

  static ErrorFold of(ActiveLane lane, Arithmetic field) {
    return field instanceof Kernels prime
        ? new OfElements(lane, prime)
        : new OfBits(lane, (BinaryField) field);
  }

  /**
   * Takes this member's shares of so many words of errors, with its weight in each group. Where
   * that is 0 it still draws the coefficients, to keep in step with the group.
   */
  abstract void add(long[] errors, int count, long[] weights);

  /** Its parts of the combinations, equally many for each of its groups in turn. */
  abstract Claims.Parts parts();

  /** Inner products with uniformly random elements, each of which misses once in p times. */
  private static final class OfElements extends ErrorFold {
    private final Kernels field;
    private final int repetitions;
    private final long[] sums;

    OfElements(ActiveLane lane, Kernels field) {
      super(lane);
      this.field = field;
      repetitions =
          (int)
              StrictMath.ceil(
                  SOUNDNESS_BITS * StrictMath.log(2) / StrictMath.log((double) field.id()));
      sums = new long[groups.length * repetitions];
    }

    @Override
    void add(long[] errors, int count, long[] weights) {
      for (int i = 0; i < sums.length; i++) {
        int group = groups[i / repetitions];
        lane.coefficients(group).fill(field, coefficients, count);
        if (weights[group] != 0) {
          long product = field.scaledDot(errors, 0, coefficients, 0, count);
          sums[i] = field.modulus().add(sums[i], field.multiply(product, weights[group]));
        }
      }
    }

    @Override
    Claims.Parts parts() {
      return new Claims.Parts(field, sums);
    }
  }

  /**
   * Sums of random subsets of the words, each of which misses half the time. The errors are bits,
   * so one plane holds them. A random byte says which of eight sums a word goes into, so the words
   * are first added up by that byte.
   */
  private static final class OfBits extends ErrorFold {
    private static final int BYTES = (SOUNDNESS_BITS + 7) / 8;

    private final BinaryField field;
    private final long[][] byByte;
    private final long[] terms = new long[Row.BLOCK];

    OfBits(ActiveLane lane, BinaryField field) {
      super(lane);
      this.field = field;
      byByte = new long[groups.length][BYTES << Byte.SIZE];
    }

    @Override
    void add(long[] errors, int count, long[] weights) {
      int words = count / field.stride();
      for (int g = 0; g < groups.length; g++) {
        lane.coefficients(groups[g]).fill(BinaryField.BITS, coefficients, words);
        if (weights[groups[g]] != 0) {
          field.terms(errors, weights[groups[g]], terms, words);
          scatter(terms, coefficients, byByte[g], words);
        }
      }
    }

    private static void scatter(long[] words, long[] subsets, long[] sums, int count) {
      for (int i = 0; i < count; i++) {
        long word = words[i];
        long subset = subsets[i];
        for (int b = 0; b < BYTES; b++) {
          sums[(b << Byte.SIZE) + ((int) (subset >>> (Byte.SIZE * b)) & 0xff)] ^= word;
        }
      }
    }

    /** A byte's highest bit picks the upper half of its table, which then joins the lower half. */
    @Override
    Claims.Parts parts() {
      long[] sums = new long[groups.length * BYTES * Byte.SIZE];
      int next = 0;
      for (long[] tables : byByte) {
        for (int start = 0; start < tables.length; start += 1 << Byte.SIZE) {
          for (int half = 1 << (Byte.SIZE - 1); half > 0; half /= 2, next++) {
            for (int i = start; i < start + half; i++) {
              sums[next] ^= tables[i + half];
              tables[i] ^= tables[i + half];
            }
          }
        }
      }
      return new Claims.Parts(BinaryField.BITS, sums);
    }
  }
}
