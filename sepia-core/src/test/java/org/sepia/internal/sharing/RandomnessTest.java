package org.sepia.internal.sharing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.internal.Uniformity.assertUniform;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.field.Packing;
import org.sepia.mpc.Field;
import org.sepia.testing.Cluster;

class RandomnessTest {
  @ParameterizedTest
  @ValueSource(longs = {5, 11, 251, 257, 331, 8191, 65521})
  void everyElementComesFromEquallyManyDraws(long p) {
    Sampler sampler = Sampler.below(p);
    long[] counts = new long[(int) p];
    byte[] draw = new byte[Long.BYTES];
    long[] element = new long[1];
    for (long bits = 0; bits < 1L << (8 * sampler.bytes()); bits++) {
      ByteBuffer.wrap(draw).order(ByteOrder.LITTLE_ENDIAN).putLong(bits);
      if (sampler.map(draw, element, 0, 1)) {
        counts[(int) element[0]]++;
      }
    }
    assertThat(counts).containsOnly(counts[0]).doesNotContain(0);
  }

  /** With p near 3 * 2^60, reducing 62 or 63 bits would favour whole thirds or residues mod 3. */
  @Test
  void wideElementsHaveNoModuloBias() {
    long p = BigInteger.valueOf(3L << 60).nextProbablePrime().longValue();
    long[] elements = KeyStream.fresh().elements(Field.of(p), 60_000);
    assertThat(Longs.min(elements)).isNotNegative();
    assertUniform(9, Arrays.stream(elements).mapToObj(x -> x / (p / 3 + 1) * 3 + x % 3));
  }

  @Test
  void bitsAreUniformAndIndependent() {
    long[] bits = new long[99_999];
    KeyStream.fresh().fillBits(bits, bits.length);
    assertUniform(512, Lists.partition(Longs.asList(bits), 9).stream());
  }

  @Test
  void everyPermutationIsEquallyLikely() {
    KeyStream stream = KeyStream.fresh();
    assertUniform(24, Stream.generate(() -> Ints.asList(stream.permutation(4))).limit(48_000));
  }

  @Test
  void aPermutationLongerThanTheBufferUsesFreshDrawsThroughout() {
    int[] order = KeyStream.fresh().permutation(64_000);
    assertThat(Arrays.stream(order).sorted().toArray())
        .isEqualTo(IntStream.range(0, 64_000).toArray());
    assertUniform(64, IntStream.range(0, 64_000).mapToObj(i -> i / 8000 * 8 + order[i] / 8000));
  }

  @Test
  void aKeyOfZerosIsRefused() {
    assertThatThrownBy(() -> new KeyStream(new byte[16])).hasMessageContaining("never filled");
  }

  private static long[][] shares(Field field, long secret, int count, int peers, int threshold) {
    byte[][] packed = new byte[peers][count * field.bytes()];
    Shamir.share(
        field, LongStream.generate(() -> secret).limit(count).toArray(), threshold, packed, 0);
    long[][] shares = new long[peers][count];
    for (int peer = 0; peer < peers; peer++) {
      assertThat(Packing.unpack(field, packed[peer], 0, shares[peer], 0, count)).isTrue();
    }
    return shares;
  }

  /** Coefficients that are never zero would leave out some pairs, and with them some secrets. */
  @ParameterizedTest
  @ValueSource(longs = {0, 3})
  void anyTSharesAreUniformWhateverTheSecret(long secret) {
    long[][] shares = shares(Field.of(7), secret, 10_000, 5, 2);
    for (int a = 0; a < 5; a++) {
      for (int b = 0; b < a; b++) {
        long[] x = shares[a];
        long[] y = shares[b];
        assertUniform(49, IntStream.range(0, x.length).mapToObj(i -> 7 * x[i] + y[i]));
      }
    }
  }

  @Test
  void noShareRepeatsWithinASharingOrInTheNext() {
    Field field = Field.holding(1L << 60);
    long[] both = Longs.concat(shares(field, 0, 3000, 3, 1)[0], shares(field, 0, 3000, 3, 1)[0]);
    assertThat(Arrays.stream(both).distinct().count()).isEqualTo(6000);
  }

  @Test
  void noPrivacyPeerIsGivenThePointZero() {
    assertThatThrownBy(() -> shares(Field.of(5), 1, 1, 5, 2))
        .hasMessageContaining("too small for 5");
    assertThatThrownBy(() -> Cluster.of(7).run(peer -> peer.engine().random(Field.of(7), 1).open()))
        .hasMessageContaining("too small for 7");
    List<Committee.Member> members =
        List.of(new Committee.Member("a", 0), new Committee.Member("b", 1));
    assertThatThrownBy(() -> new Committee(members, 1, 0, false)).hasMessageContaining("positive");
  }
}
