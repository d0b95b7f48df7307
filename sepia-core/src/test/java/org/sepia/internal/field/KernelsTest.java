package org.sepia.internal.field;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.sepia.mpc.Field;

/** The tuned loops against BigInteger. */
class KernelsTest {
  @Provide
  Arbitrary<Field> fields() {
    return Arbitraries.integers()
        .between(3, 62)
        .flatMap(
            bits -> Arbitraries.of(prime((1L << bits) - 1, -2), prime((1L << (bits - 1)) + 1, 2)));
  }

  private static Field prime(long start, long step) {
    return Field.of(
        LongStream.iterate(start, n -> n + step)
            .filter(LongMath::isPrime)
            .findFirst()
            .orElseThrow());
  }

  /** Half of them within 2 of 0, p / 2 or p, where a missed correction would show. */
  private static long[] elements(Field field, SplittableRandom random, int count) {
    long p = field.modulus();
    return LongStream.generate(
            () ->
                random.nextBoolean()
                    ? random.nextLong(p)
                    : Math.floorMod(random.nextInt(2) * (p / 2) + random.nextInt(-2, 3), p))
        .limit(count)
        .toArray();
  }

  private static long sumOfProducts(
      Field field, int terms, IntToLongFunction a, IntToLongFunction b) {
    return IntStream.range(0, terms)
        .mapToObj(
            k ->
                BigInteger.valueOf(a.applyAsLong(k)).multiply(BigInteger.valueOf(b.applyAsLong(k))))
        .reduce(BigInteger.ZERO, BigInteger::add)
        .mod(BigInteger.valueOf(field.modulus()))
        .longValue();
  }

  @Property(seed = "1", tries = 400)
  void productsAndInversesAreExact(@ForAll("fields") Field field, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Kernels kernels = new Kernels(field);
    long[] a = elements(field, random, 100);
    long[] b = elements(field, random, 100);
    long[] products = kernels.multiply(a, b, new long[100]);
    for (int i = 0; i < a.length; i++) {
      long x = a[i];
      long y = b[i];
      assertThat(products[i]).isEqualTo(sumOfProducts(field, 1, k -> x, k -> y));
      if (x != 0) {
        assertThat(sumOfProducts(field, 1, k -> x, k -> kernels.modulus().invert(x))).isEqualTo(1);
      }
    }
    assertThat(kernels.dot(a, 3, b, 5, 90))
        .isEqualTo(sumOfProducts(field, 90, k -> a[3 + k], k -> b[5 + k]));
    assertThat(kernels.sum(a, 3, 90)).isEqualTo(sumOfProducts(field, 90, k -> a[3 + k], k -> 1));
  }

  @Property(seed = "2", tries = 600)
  void linearCombinationsAreExact(
      @ForAll("fields") Field field,
      @ForAll @IntRange(min = 1, max = 9) int terms,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Kernels kernels = new Kernels(field);
    long[] factors = elements(field, random, terms);
    long[][] sources = new long[terms][];
    Arrays.setAll(sources, k -> elements(field, random, 102));
    long[] result = new long[101];
    kernels.combine(kernels.modulus().factors(factors), sources, 2, result, 1, 100);
    for (int i = 0; i < 100; i++) {
      int at = 2 + i;
      assertThat(result[1 + i])
          .isEqualTo(sumOfProducts(field, terms, k -> factors[k], k -> sources[k][at]));
    }
  }

  @Property(seed = "3", tries = 300)
  void packedElementsComeBackFromAnArrayWithNoByteToSpare(
      @ForAll("fields") Field field, @ForAll @IntRange(max = 20) int count, @ForAll long seed) {
    long[] elements = elements(field, new SplittableRandom(seed), count);
    byte[] bytes = new byte[3 + count * field.bytes()];
    Packing.pack(field, elements, count, bytes, 3);
    long[] read = new long[count];
    assertThat(Packing.unpack(field, bytes, 3, read, 0, count)).isTrue();
    assertThat(read).isEqualTo(elements);
  }

  @Property(seed = "4", tries = 300)
  void aNumberOfPOrMoreIsRefusedWhereverItStands(
      @ForAll("fields") Field field,
      @ForAll @IntRange(max = 11) int place,
      @ForAll boolean allOnes) {
    long[] numbers = new long[12];
    numbers[place] = allOnes ? -1L >>> (Long.SIZE - 8 * field.bytes()) : field.modulus();
    byte[] bytes = new byte[12 * field.bytes()];
    Packing.pack(field, numbers, 12, bytes, 0);
    assertThat(Packing.unpack(field, bytes, 0, new long[12], 0, 12)).isFalse();
  }
}
