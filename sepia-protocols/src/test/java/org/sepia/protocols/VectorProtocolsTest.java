package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.sepia.protocols.Cleartext.job;

import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Result;
import org.sepia.testing.Cluster;

@PropertyDefaults(tries = 30, edgeCases = EdgeCasesMode.NONE)
class VectorProtocolsTest {
  private static List<Cluster> clusters(SplittableRandom random) {
    return List.of(Cluster.cleartext(), Cluster.of(new int[] {3, 4, 5, 7, 9}[random.nextInt(5)]));
  }

  private static List<Input> generate(SplittableRandom random, int peers) {
    int length = 1 + random.nextInt(300);
    long max = 1L << random.nextInt(52);
    int sparsity = 1 + random.nextInt(2 * peers);
    return Stream.generate(
            () ->
                Input.vector(
                    random
                        .longs(length, 0, max + 1)
                        .map(value -> random.nextInt(sparsity) == 0 ? value : 0)
                        .toArray()))
        .limit(peers)
        .toList();
  }

  private static long[] totals(List<Input> inputs) {
    long[] totals = new long[inputs.get(0).size()];
    for (Input input : inputs) {
      long[] values = input.values();
      Arrays.setAll(totals, i -> totals[i] + values[i]);
    }
    return totals;
  }

  private static double entropy(long[] bins, int q) {
    double total = Arrays.stream(bins).asDoubleStream().sum();
    return (1 - Arrays.stream(bins).mapToDouble(bin -> Math.pow(bin / total, q)).sum()) / (q - 1);
  }

  @Property(seed = "1")
  void sumEqualsTheCleartext(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Input> inputs = generate(random, 2 + random.nextInt(6));
    for (Cluster cluster : clusters(random)) {
      Result<Sum.Totals> result = cluster.run(new Sum(), job(inputs), inputs);
      assertThat(result.value().values()).isEqualTo(Longs.asList(totals(inputs)));
      assertThat(result.clipped()).isFalse();
    }
  }

  @Property(seed = "2")
  void entropyEqualsTheCleartext(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Input> inputs = new ArrayList<>(generate(random, 2 + random.nextInt(6)));
    inputs.add(
        Input.vector(LongStream.range(0, inputs.get(0).size()).map(i -> i == 0 ? 1 : 0).toArray()));
    int q = 2 + random.nextInt(5);
    for (Cluster cluster : clusters(random)) {
      Entropy.Value value =
          cluster.run(new Entropy(), job(inputs).with(Entropy.Q, q), inputs).value();
      assertThat(value.total().longValueExact()).isEqualTo(Arrays.stream(totals(inputs)).sum());
      assertThat(value.entropy()).hasValueCloseTo(entropy(totals(inputs), q), within(1e-12));
    }
  }

  @Property(seed = "3")
  void distinctEqualsTheCleartextForFewPeersAndForMany(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Input> inputs = generate(random, 2 + random.nextInt(random.nextBoolean() ? 6 : 130));
    for (Cluster cluster : clusters(random)) {
      assertThat(cluster.run(new Distinct(), job(inputs), inputs).value())
          .isEqualTo(
              new Distinct.Count(
                  Arrays.stream(totals(inputs)).filter(x -> x > 0).count(), true, null));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 7, 9})
  void fullAndEmptyDomainsComeOutRight(int privacyPeers) {
    Cluster cluster = Cluster.of(privacyPeers);
    Input full = Input.vector(LongStream.generate(() -> 1).limit(65536).toArray());
    Input empty = Input.vector(new long[65536]);
    List<Input> some = List.of(full, empty, full);
    List<Input> none = List.of(empty, empty, empty);
    Job job = job(some).withVerification(false);
    assertThat(cluster.run(new Distinct(), job, some).value().count()).isEqualTo(65536);
    assertThat(cluster.run(new Distinct(), job, none).value().count()).isZero();
    assertThat(cluster.run(new Sum(), job, some).value().values()).containsOnly(2L);
    assertThat(cluster.run(new Entropy(), job, some).value().entropy()).hasValue(1 - 1.0 / 65536);
    Entropy.Value nothing = cluster.run(new Entropy(), job, none).value();
    assertThat(nothing.entropy()).isEmpty();
    assertThat(nothing.note()).contains("no entropy");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 32})
  void entropyIsRightWhereEvenTheTotalPasses64Bits(int q) {
    Input huge = Input.vector(LongStream.generate(() -> 1L << 57).limit(256).toArray());
    List<Input> inputs = List.of(huge, huge, huge);
    Entropy.Value value =
        Cluster.of(5).run(new Entropy(), job(inputs).with(Entropy.Q, q), inputs).value();
    assertThat(value.total()).isEqualTo(BigInteger.valueOf(3).shiftLeft(65));
    assertThat(value.entropy())
        .hasValueCloseTo((1 - Math.pow(256, 1 - q)) / (q - 1), within(1e-15));
  }

  @Test
  void aSumTakesOneOpeningAndNoMultiplication() {
    List<Input> inputs = List.of(Input.vector(1, 2), Input.vector(3, 4));
    Cost cost =
        Cluster.of(3)
            .run(new Sum(), job(inputs).withVerification(false).withClipping(false), inputs)
            .cost();
    assertThat(cost.rounds()).isEqualTo(2);
    assertThat(cost.multiplications()).isZero();
  }

  @Test
  void aSumThatCouldWrapAroundIsRefused() {
    List<Input> inputs = List.of(Input.vector(1L << 61), Input.vector(1L << 61));
    assertThatThrownBy(() -> Cluster.of(3).run(new Sum(), job(inputs), inputs))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("more than 2^62");
  }

  @Test
  void valuesOverTheBoundAreClippedAndTheResultSaysSo() {
    List<Input> inputs = List.of(Input.vector(1, 500), Input.vector(3, 4), Input.vector(0, 0));
    Job job = Job.of(3, Bounds.vector(2, 100));
    Result<Sum.Totals> result = Cluster.of(3).run(new Sum(), job, inputs);
    assertThat(result.value().values()).containsExactly(4L, 104L);
    assertThat(result.clipped()).isTrue();
    assertThatThrownBy(() -> Cluster.of(3).run(new Sum(), job.withClipping(false), inputs))
        .hasMessageContaining("beyond the job's bounds");
  }

  /** Three peers with overlapping ranges of addresses, and weights that fall off as 1 / rank. */
  private static List<Input> addresses(int distinct) {
    List<Input> inputs = new ArrayList<>();
    for (int peer = 0; peer < 3; peer++) {
      Map<Key, Long> events = new HashMap<>();
      for (int i = peer * distinct / 4; i < (peer + 2) * distinct / 4; i++) {
        events.put(
            i % 2 == 0 ? Key.ipv4(i) : Key.ipv6(0x20010db8L << 32, i), 1L + 100_000 / (i + 1));
      }
      inputs.add(Input.events(events));
    }
    return inputs;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 8, 5000, 400_000})
  void sketchedCountsAreMarkedAndWithinTheirError(int distinct) {
    List<Input> inputs = addresses(distinct);
    Distinct.Count count = Cluster.of(3).run(new Distinct(), job(inputs), inputs).value();
    assertThat(count.exact()).isFalse();
    assertThat(count.standardError()).isLessThanOrEqualTo(0.003 * distinct);
    assertThat((double) count.count()).isCloseTo(distinct, within(4 * count.standardError()));
  }

  @Test
  void theStatedErrorOfASketchedCountIsItsSpreadOverHashKeys() {
    Set<Key> keys = IntStream.range(0, 40_000).mapToObj(Key::ipv4).collect(Collectors.toSet());
    Job job = Job.of(2, Bounds.events(keys.size(), 1, KeyFormat.fitting(keys)));
    DistinctSketch sketch = new DistinctSketch(job);
    double squares = 0;
    for (int hashKey = 0; hashKey < 60; hashKey++) {
      long ones =
          Arrays.stream(sketch.bitmap(new KeyHash(job.with(Distinct.HASH_KEY, hashKey)), keys))
              .sum();
      squares += Math.pow(sketch.estimate(ones) - keys.size(), 2);
    }
    assertThat(Math.sqrt(squares / 60) / sketch.standardError(keys.size())).isBetween(0.7, 1.3);
  }

  @Test
  void sketchedEntropyIsMarkedAndWithinItsError() {
    List<Input> inputs = addresses(100_000);
    long[] weights = Cleartext.totals(inputs).stream().mapToLong(Correlate.Event::weight).toArray();
    Entropy.Value value = Cluster.of(3).run(new Entropy(), job(inputs), inputs).value();
    assertThat(value.exact()).isFalse();
    assertThat(value.standardError()).isLessThan(1e-4);
    assertThat(value.total().longValueExact()).isEqualTo(Arrays.stream(weights).sum());
    assertThat(value.entropy())
        .hasValueCloseTo(entropy(weights, 2), within(4 * value.standardError()));
    assertThatThrownBy(
            () -> Cluster.of(3).run(new Entropy(), job(inputs).with(Entropy.Q, 3), inputs))
        .hasMessageContaining("q = 2 only");
  }
}
