package org.sepia.internal.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bit-sliced loops against arithmetic on one element at a time. */
class BinaryFieldTest {
  private static long element(long[] words, int k, int index) {
    return IntStream.range(0, k)
        .mapToLong(plane -> ((words[index / 64 * k + plane] >>> index) & 1) << plane)
        .sum();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 8, 16, 32, 64})
  void itIsAField(int size) {
    BinaryField field = BinaryField.serving(size);
    for (int a = 1; a < size; a++) {
      long factor = a;
      assertThat(LongStream.range(0, size).map(b -> field.multiply(factor, b)).sorted())
          .containsExactlyElementsOf(LongStream.range(0, size).boxed().toList());
      for (int b = 0; b < size; b++) {
        assertThat(field.multiply(a, b ^ 1)).isEqualTo(field.multiply(b, a) ^ a);
      }
    }
  }

  @Property(seed = "1", tries = 100)
  void productsCombinationsAndTermsAreElementByElement(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    BinaryField field = BinaryField.serving(2 << random.nextInt(6));
    int k = field.stride();
    long[] weights = random.longs(1 + random.nextInt(3), 0, 1 << k).toArray();
    long[][] sources =
        Stream.generate(() -> random.longs(3L * k).toArray()).limit(3).toArray(long[][]::new);
    long[] products = random.longs(2L * k).toArray();
    long[] sums = random.longs(4L * k).toArray();
    field.scaledProducts(sources[0], k, sources[1], 0, products, 2 * k);
    field.combination(weights).apply(sources, k, sums, 2 * k, 2 * k);
    long[] terms = field.terms(sources[0], weights[0]);
    for (int i = 0; i < 128; i++) {
      long sum = 0;
      for (int s = 0; s < weights.length; s++) {
        sum ^= field.multiply(weights[s], element(sources[s], k, 64 + i));
      }
      assertThat(element(sums, k, 128 + i)).isEqualTo(sum);
      assertThat(element(products, k, i))
          .isEqualTo(field.multiply(element(sources[0], k, 64 + i), element(sources[1], k, i)));
      assertThat(element(terms, 1, i))
          .isEqualTo(field.multiply(weights[0], element(sources[0], k, i)) & 1);
    }
  }

  /** The value at the last point is the leading coefficient. */
  @Property(seed = "2", tries = 100)
  void weightsInterpolateThroughAndToInfinity(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int size = 4 << random.nextInt(3);
    BinaryField field = BinaryField.serving(size);
    long[] coefficients = random.longs(2 + random.nextInt(size - 1), 0, size).toArray();
    LongUnaryOperator value =
        x ->
            x == size
                ? coefficients[0]
                : Arrays.stream(coefficients).reduce(0, (sum, c) -> field.multiply(sum, x) ^ c);
    long[] points = random.longs(0, size + 1).distinct().limit(coefficients.length).toArray();
    for (long x = 0; x <= size; x++) {
      long[] weights = field.weights(points, x);
      assertThat(
              IntStream.range(0, points.length)
                  .mapToLong(i -> field.multiply(weights[i], value.applyAsLong(points[i])))
                  .reduce(0, (a, b) -> a ^ b))
          .isEqualTo(value.applyAsLong(x));
    }
  }

  @Test
  void noPrivacyPeerIsGivenThePointOfTheSecret() {
    assertThatThrownBy(() -> BinaryField.serving(4).weights(new long[] {1, 5}, 0))
        .hasMessageContaining("too few points");
  }
}
