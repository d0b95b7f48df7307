package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.UnsignedLong;
import java.math.BigInteger;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.field.SubsetSums;

/** The two stages of a fold of bits, against their definitions. */
class ErrorFoldTest {
  private static BigInteger string(long[] words) {
    BigInteger string = BigInteger.ZERO;
    for (int i = words.length - 1; i >= 0; i--) {
      string =
          string.shiftLeft(Long.SIZE).or(UnsignedLong.fromLongBits(words[i]).bigIntegerValue());
    }
    return string;
  }

  /** No bit may be lost or wrap around, or two offsets could give the same string. */
  @Test
  void aBlockIsAddedWholeAtEveryOffset() {
    SplittableRandom random = new SplittableRandom(1);
    for (int shift = 0; shift < Long.SIZE; shift++) {
      long[] block = random.longs(3).toArray();
      long[] sum = random.longs(6).toArray();
      BigInteger expected = string(sum).xor(string(block).shiftLeft(2 * Long.SIZE + shift));
      ErrorFold.OfBits.addShifted(block, block.length, shift, sum, 2);
      assertThat(string(sum)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void eachSubsetsSumIsThatOfItsWords(int planes) {
    SplittableRandom random = new SplittableRandom(planes);
    long[] choices = random.longs(700).toArray();
    long[] words = random.longs((long) choices.length * planes).toArray();
    long[] expected = new long[56 * planes];
    for (int i = 0; i < words.length; i++) {
      for (int subset = 0; subset < 56; subset++) {
        expected[subset * planes + i % planes] ^= words[i] & -(choices[i / planes] >> subset & 1);
      }
    }
    SubsetSums sums = new SubsetSums(56, planes);
    sums.add(words, choices, choices.length);
    long[] actual = new long[expected.length];
    sums.addTo(actual, 0);
    assertThat(actual).isEqualTo(expected);
  }
}
