package org.sepia.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;

/** A test of fresh randomness, which fails by chance once in 10^9 runs. */
public final class Uniformity {
  private Uniformity() {}

  /** Asserts that the samples take exactly so many different values, all equally often. */
  public static void assertUniform(int outcomes, Stream<?> samples) {
    long[] counts =
        Longs.toArray(
            samples.collect(Collectors.groupingBy(x -> x, Collectors.counting())).values());
    assertThat(counts).hasSize(outcomes);
    double[] expected = new double[outcomes];
    Arrays.fill(expected, 1);
    assertThat(new ChiSquareTest().chiSquareTest(expected, counts)).isGreaterThan(1e-9);
  }
}
