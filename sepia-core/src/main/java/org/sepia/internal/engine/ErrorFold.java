package org.sepia.internal.engine;

import com.google.common.primitives.Longs;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.SubsetSums;

/**
 * Random linear combinations of a lane's errors in one field: of what was reshared, less what came
 * out. Each group has its own coefficients, from its key, and each member keeps an additive part of
 * each of its groups' combinations. If any error is not 0, a wholly honest group's combinations are
 * all 0 with probability at most 2^-55.
 */
sealed interface ErrorFold {
  static ErrorFold of(ActiveLane lane, Arithmetic field) {
    return field instanceof Kernels prime
        ? new OfElements(lane, prime)
        : new OfBits(lane, (BinaryField) field);
  }

  /**
   * Takes this member's shares of a block of errors.
   *
   * @param place of the group among this member's
   * @param weight of its shares in that group. If 0 it still draws, to keep in step with the group.
   */
  void add(int place, long weight, long[] errors, int count);

  /** Its parts of the combinations. Nothing can be added afterwards. */
  Claims.Parts parts();

  /** Inner products with uniformly random elements, each of which misses once in p times. */
  final class OfElements implements ErrorFold {
    private static final int SOUNDNESS_BITS = 55;

    private final ActiveLane lane;
    private final Kernels field;
    private final long[] coefficients = new long[Row.BLOCK];
    private final long[][] sums;

    private OfElements(ActiveLane lane, Kernels field) {
      this.lane = lane;
      this.field = field;
      double repetitions = SOUNDNESS_BITS * StrictMath.log(2) / StrictMath.log((double) field.id());
      sums = new long[lane.groups().own().length][(int) StrictMath.ceil(repetitions)];
    }

    @Override
    public void add(int place, long weight, long[] errors, int count) {
      long[] own = sums[place];
      for (int i = 0; i < own.length; i++) {
        lane.coefficients(place).fill(field, coefficients, count);
        if (weight != 0) {
          long product = field.scaledDot(errors, 0, coefficients, 0, count);
          own[i] = field.modulus().add(own[i], field.multiply(product, weight));
        }
      }
    }

    @Override
    public Claims.Parts parts() {
      return new Claims.Parts(field, Longs.concat(sums));
    }
  }

  /**
   * The errors are bits, so one plane holds them. They are folded in two stages, each of which
   * misses with probability 2^-56.
   *
   * <p>First each block, as a string of bits, is added to a longer string at one of 2^14 random
   * offsets. A string other than 0 is different at every offset, so at most one makes the sum 0.
   * That is done four times. At the end, 56 random subsets of those strings' words are added up.
   */
  final class OfBits implements ErrorFold {
    private static final int STRINGS = 4;
    private static final int OFFSET_BITS = 14;
    private static final int STRING_WORDS = (1 << OFFSET_BITS) / Long.SIZE + Row.BLOCK / 2;
    private static final int SUBSETS = 56;

    private final ActiveLane lane;
    private final BinaryField field;
    private final long[][] strings;
    private final long[] terms = new long[Row.BLOCK / 2];

    private OfBits(ActiveLane lane, BinaryField field) {
      this.lane = lane;
      this.field = field;
      strings = new long[lane.groups().own().length][STRINGS * STRING_WORDS];
    }

    @Override
    public void add(int place, long weight, long[] errors, int count) {
      long offsets = lane.coefficients(place).nextWord();
      if (weight != 0) {
        int words = count / field.stride();
        field.terms(errors, weight, terms, words);

        for (int k = 0; k < STRINGS; k++, offsets >>>= OFFSET_BITS) {
          int offset = (int) offsets & ((1 << OFFSET_BITS) - 1);
          int at = k * STRING_WORDS + offset / Long.SIZE;
          addShifted(terms, words, offset % Long.SIZE, strings[place], at);
        }
      }
    }

    static void addShifted(long[] words, int count, int shift, long[] into, int at) {
      long wrapping = (1L << shift) - 1;
      long carried = 0;
      for (int i = 0; i < count; i++) {
        long rotated = Long.rotateLeft(words[i], shift);
        long carry = rotated & wrapping;
        into[at + i] ^= rotated ^ carry ^ carried;
        carried = carry;
      }
      into[at + count] ^= carried;
    }

    @Override
    public Claims.Parts parts() {
      long[] sums = new long[strings.length * SUBSETS];
      long[] choices = new long[STRINGS * STRING_WORDS];
      for (int place = 0; place < strings.length; place++) {
        lane.coefficients(place).fill(BinaryField.BITS, choices, choices.length);
        SubsetSums subsets = new SubsetSums(SUBSETS, 1);
        subsets.add(strings[place], choices, choices.length);
        subsets.addTo(sums, place * SUBSETS);
      }
      return new Claims.Parts(BinaryField.BITS, sums);
    }
  }
}
