package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.testing.Cluster;

/** Shannon's entropy, and the rounding that a federation's jobs have by default. */
class EntropyTest {
  private static double bits(int q, List<Input> inputs) {
    double[] bins = new double[inputs.get(0).size()];
    for (Input input : inputs) {
      long[] values = input.values();
      Arrays.setAll(bins, i -> bins[i] + values[i]);
    }
    double total = Arrays.stream(bins).sum();
    DoubleStream shares = Arrays.stream(bins).filter(x -> x > 0).map(x -> x / total);
    return (q == 1
            ? -shares.map(p -> p * Math.log(p)).sum()
            : Math.log(shares.map(p -> Math.pow(p, q)).sum()) / (1 - q))
        / Math.log(2);
  }

  private static double entropy(int q, List<Input> inputs) {
    double bits = bits(q, inputs);
    return q == 1 ? bits : (1 - Math.pow(2, (1 - q) * bits)) / (q - 1);
  }

  @Property(seed = "1", tries = 30, edgeCases = EdgeCasesMode.NONE)
  void isWithinItsStatedErrorAtAnyBounds(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int q = new int[] {1, 1, 1, 2, 2, 3, 9}[random.nextInt(7)];
    long max = new long[] {1, 1000, (1L << 32) - 1, (1L << 57) - 1}[random.nextInt(4)];
    int length = 1 + random.nextInt(70);
    int spread = 1 + random.nextInt(40);
    List<Input> inputs =
        Stream.generate(
                () ->
                    Input.vector(
                        LongStream.range(0, length)
                            .map(
                                i ->
                                    i == 0
                                        ? max
                                        : random.nextLong(max + 1) >> random.nextInt(spread))
                            .toArray()))
            .limit(3)
            .toList();
    double precision = new double[] {q == 1 ? 0 : 0.0001, 0.001, 0.25}[random.nextInt(3)];
    Job job =
        Job.of(3, Bounds.vector(length, max))
            .with(Entropy.Q, q)
            .with(Entropy.PRECISION, precision)
            .withVerification(false);

    Entropy.Value value =
        Cluster.of(3 + 2 * random.nextInt(3)).run(new Entropy(), job, inputs).value();

    assertThat(value).isEqualTo(Cluster.cleartext().run(new Entropy(), job, inputs).value());
    assertThat(value.exact()).isFalse();
    assertThat(value.total() == null).isEqualTo(precision > 0);
    assertThat(value.entropy().orElseThrow())
        .isCloseTo(entropy(q, inputs), within(value.standardError() + 1e-15));
    assertThat(value.standardError()).isLessThan(precision + 0.0001);
  }

  @Test
  void shannonsIsWithinAThousandthOfABitFor65536BinsOf32BitCounts() {
    SplittableRandom random = new SplittableRandom(2);
    List<Input> inputs =
        Stream.generate(() -> Input.vector(random.longs(65536, 0, 1L << 32).toArray()))
            .limit(3)
            .toList();
    Job job =
        Job.of(3, Bounds.vector(65536, (1L << 32) - 1))
            .with(Entropy.Q, 1)
            .with(Entropy.PRECISION, 0.001)
            .withVerification(false);
    assertThat(Cluster.of(3).run(new Entropy(), job, inputs).value().entropy().orElseThrow())
        .isCloseTo(bits(1, inputs), within(0.001));
    assertThat(new Entropy().localValue(job, inputs.get(0))[0])
        .isCloseTo(bits(1, inputs.subList(0, 1)), within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void allZerosHaveNoEntropy(int q) {
    Job job = Job.of(3, Bounds.vector(2, 9)).with(Entropy.Q, q).with(Entropy.PRECISION, 0.001);
    assertThat(
            Cluster.of(3)
                .run(new Entropy(), job, Collections.nCopies(3, Input.vector(0, 0)))
                .value()
                .entropy())
        .isEmpty();
  }

  /** With v in one bin, sigma is v^2 + 2 v x + the others' squares, from which x can be read. */
  @Test
  void aRoundedJobOpensTheSameWhateverAProbedBinHolds() {
    Job exact = Job.of(3, Bounds.vector(3, 1L << 32));
    Function<Job, Long> differentOutcomes =
        job ->
            LongStream.of(40, 41, 70)
                .mapToObj(
                    x -> {
                      Layout layout = new Layout(new Entropy(), job);
                      List<Input> inputs =
                          List.of(
                              Input.vector(1L << 32, 0, 0),
                              Input.vector(x, 100 - x, 0),
                              Input.vector(0, 0, 5));
                      return Windows.run(
                              layout,
                              inputs.stream().map(layout::share).toList(),
                              (from, to, frame) -> {})
                          .opened();
                    })
                .distinct()
                .count();
    assertThat(differentOutcomes.apply(exact)).isEqualTo(3);
    assertThat(
            differentOutcomes.apply(
                exact.with(Entropy.PRECISION, Entropy.PRECISION.federationDefaultText())))
        .isEqualTo(1);
  }

  @Test
  void aSketchIsRoundedToo() {
    List<Input> inputs = Collections.nCopies(3, Input.events(Map.of(Key.of(1), 5L, Key.of(2), 5L)));
    Job job =
        Job.of(3, Bounds.fitting(inputs)).with(Entropy.PRECISION, 0.001).withVerification(false);
    Entropy.Value value = Cluster.of(3).run(new Entropy(), job, inputs).value();
    assertThat(value.total()).isNull();
    assertThat(value.entropy().orElseThrow()).isCloseTo(0.5, within(0.001));
  }

  @Test
  void formatOneHasNoShannonEntropy() {
    assertThatThrownBy(
            () ->
                new Entropy()
                    .columns(Job.of(3, Bounds.vector(2, 9)).withFormat(1).with(Entropy.Q, 1)))
        .hasMessageContaining("needs format 2");
  }
}
