package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.PairedStatsAccumulator;
import com.google.common.math.Stats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.testing.Cheats;
import org.sepia.testing.Cluster;

/**
 * The noise of {@code sum} and {@code distinct}, drawn on shares from seeds that the test fixes.
 */
class NoiseTest {
  private static final int SAMPLES = 10_000;

  /** What chi-squared with 20 degrees of freedom passes once in 10,000 times. */
  private static final double CRITICAL = 52.4;

  private static Job job(int length, double epsilon, long sensitivity) {
    return Job.of(3, Bounds.vector(length, 1))
        .with(Noise.EPSILON, epsilon)
        .with(Noise.SENSITIVITY, sensitivity);
  }

  /** Zeros from each input peer, with seeds for the noise that follow from its number. */
  private static List<List<byte[]>> zeros(Layout layout, long... seeds) {
    List<List<byte[]>> submissions = new ArrayList<>();
    for (long seed : seeds) {
      List<long[]> values = layout.encode(Input.vector(new long[layout.job().bounds().length()]));
      Random random = new Random(seed);
      Arrays.setAll(values.get(1), i -> seed == 0 ? 0 : random.nextLong(1L << 60));
      submissions.add(layout.share(values));
    }
    return submissions;
  }

  private static long[] noise(Job job, long... seeds) {
    Layout layout = new Layout(new Sum(), job);
    return Windows.run(layout, zeros(layout, seeds), (from, to, frame) -> {}).opened().toArray();
  }

  /** Against the exact distribution of a scale, in 21 classes that are the same for any scale. */
  private static double chiSquared(long[] samples, long step, double scale) {
    double q = Math.exp(-1 / scale);
    LongToDoubleFunction atLeast =
        k -> k > 0 ? Math.pow(q, (double) k) / (1 + q) : 1 - Math.pow(q, 1.0 - k) / (1 + q);
    long[] seen = new long[21];
    Arrays.stream(samples)
        .forEach(x -> seen[(int) Math.max(0, Math.min(20, Math.floorDiv(x, step) + 10))]++);
    double sum = 0;
    for (int c = 0; c < seen.length; c++) {
      double from = c == 0 ? 1 : atLeast.applyAsDouble((c - 10) * step);
      double expected =
          samples.length * (from - (c == 20 ? 0 : atLeast.applyAsDouble((c - 9) * step)));
      sum += Math.pow(seen[c] - expected, 2) / expected;
    }
    return sum;
  }

  private static void assertFits(long[] samples, double scale) {
    long step = Math.max(1, Math.round(scale / 2));
    assertThat(chiSquared(samples, step, scale)).isLessThan(CRITICAL);
    assertThat(chiSquared(samples, step, scale * 1.1)).isGreaterThan(CRITICAL);
    assertThat(chiSquared(samples, step, scale / 1.1)).isGreaterThan(CRITICAL);
  }

  @ParameterizedTest
  @CsvSource({"3, 1, 0.5, 1", "4, 1, 1, 30", "5, 2, 0.5, 1000"})
  void itFitsTheExactDistributionAndNoneThatIsATenthOff(
      int peers, int threshold, double epsilon, long sensitivity) {
    Job job = job(SAMPLES, epsilon, sensitivity).withPrivacyPeers(peers, threshold);
    long[] samples = noise(job, 1, 2, 3);
    assertFits(samples, sensitivity / epsilon);
    double deviation = Noise.of(job).orElseThrow().standardDeviation();
    assertThat(Stats.of(samples).populationStandardDeviation() / deviation)
        .isCloseTo(1, within(0.04));
  }

  @Test
  void oneHonestInputPeerIsEnoughAndEachChangesAllOfIt() {
    Job job = job(SAMPLES, 1, 30);
    long[] one = noise(job, 0, 0, 3);
    assertFits(one, 30);
    long[] other = noise(job, 1, 0, 3);
    PairedStatsAccumulator pairs = new PairedStatsAccumulator();
    IntStream.range(0, SAMPLES).forEach(i -> pairs.add((double) one[i], (double) other[i]));
    assertThat(pairs.pearsonsCorrelationCoefficient()).isCloseTo(0, within(0.04));
  }

  @Test
  void noBatchOfALongVectorRepeatsAnother() {
    long[] samples = noise(job((1 << 16) + 100, 3, 1), 1, 2, 3);
    assertThat(Arrays.copyOfRange(samples, 1 << 16, samples.length))
        .isNotEqualTo(Arrays.copyOf(samples, 100));
  }

  @Test
  void everyCommitteeDrawsTheSame() {
    Layout layout = new Layout(new Sum(), job(100, 1, 30).withPrivacyPeers(5, 1));
    List<List<byte[]>> submissions = zeros(layout, 1, 2, 3);
    Set<Outcome> outcomes = new HashSet<>();
    for (int[] points : new int[][] {{1, 2, 3}, {3, 4, 5}, {1, 2, 4, 5}, {1, 2, 3}}) {
      outcomes.addAll(
          new MemoryNetwork(points, 1, Duration.ofMinutes(1), (from, to, frame) -> {})
              .run(
                  session ->
                      new WindowRun(layout, session)
                          .verifyAndCompute(held(submissions, points[session.committee().self()])))
              .values());
    }
    assertThat(outcomes).hasSize(1);
  }

  private static Map<String, StoredShares> held(List<List<byte[]>> submissions, int point) {
    Map<String, StoredShares> roster = new LinkedHashMap<>();
    submissions.forEach(
        all -> roster.put("input-" + roster.size(), StoredShares.of(all.get(point - 1))));
    return roster;
  }

  @Test
  void anInputPeerWhoseSeedsDifferBetweenHoldersIsDisqualified() {
    Layout layout = new Layout(new Sum(), job(1, 1, 30).withMinInputs(2));
    List<List<byte[]>> submissions = zeros(layout, 1, 2, 3);
    submissions.get(2).get(0)[layout.size() - 8] ^= 1;
    Outcome outcome = Windows.run(layout, submissions, (from, to, frame) -> {});
    assertThat(outcome.disqualified()).containsOnlyKeys("input-3");
    assertThat(outcome.opened().toArray()).isEqualTo(noise(layout.job(), 1, 2));
  }

  @Test
  void anActiveCommitteeDrawsItRightThoughOneMemberHoldsWrongSeeds() {
    Job job = job(SAMPLES, 1, 30).withPrivacyPeers(4, 1);
    Layout layout = new Layout(new Sum(), job.withActiveSecurity(true));
    List<List<byte[]>> submissions = zeros(layout, 1, 2, 3);
    int seeds = SAMPLES * new Sum().columns(job).get(0).field().bytes();
    submissions.forEach(all -> all.get(1)[seeds] ^= 1);
    long[] samples = Windows.run(layout, submissions, (from, to, frame) -> {}).opened().toArray();
    assertFits(samples, 30);
    assertThat(samples).isEqualTo(noise(job, 1, 2, 3));
  }

  /** Each run that ends has the honest run's very values, and so their distribution. */
  @Test
  void aCheatingPrivacyPeerGetsNoOtherNoise() {
    List<Input> inputs = Collections.nCopies(3, Input.vector(1, 0, 1));
    Cheats.Tally tally =
        Cheats.against(1, new Sum(), job(3, 1, 2), inputs)
            .run(0, Integer.getInteger("sepia.cheats", 12));
    assertThat(tally.alarms()).isPositive();
    assertThat(tally.steps()).contains("multiply", "open");
  }

  @Test
  void aDistinctCountHasItsErrorAndNoResultShowsClipping() {
    List<Input> vectors =
        List.of(Input.vector(9, 0, 0), Input.vector(1, 1, 0), Input.vector(0, 0, 0));
    for (Cluster cluster : List.of(Cluster.cleartext(), Cluster.of(3), Cluster.active(1))) {
      Result<Distinct.Count> result = cluster.run(new Distinct(), job(3, 100, 1), vectors);
      assertThat(result.value().count()).isEqualTo(2);
      assertThat(result.value().exact()).isFalse();
      assertThat(result.clipped()).isFalse();
    }
    Layout layout = new Layout(new Distinct(), job(3, 0.01, 1));
    assertThat(Windows.run(layout, zeros(layout, 1, 2, 3), (from, to, frame) -> {}).opened().get(0))
        .isNotZero()
        .isBetween(-2000L, 2000L);
    assertThat(new Distinct().read(layout.job(), List.of(), new long[] {-7}).standardError())
        .isCloseTo(141.4, within(0.1));
  }

  @Test
  void whatWouldVoidThePromiseIsRefused() {
    Job job = job(3, 1, 1);
    assertThatThrownBy(() -> new Layout(new Sum(), job.withVerification(false)))
        .hasMessageContaining("verification");
    assertThatThrownBy(() -> new Layout(new Sum(), job.withClipping(false)))
        .hasMessageContaining("clipping");
    assertThatThrownBy(() -> new Layout(new Entropy(), job)).hasMessageContaining("takes no noise");
    assertThatThrownBy(() -> new Layout(new Sum(), job(3, 0, 5)))
        .hasMessageContaining("needs an epsilon");
    assertThatThrownBy(() -> new Layout(new Sum(), job.withPrivacyPeers(11)))
        .hasMessageContaining("256");
    for (Protocol<?> protocol : List.of(new Sum(), new Distinct())) {
      assertThatThrownBy(() -> new Layout(protocol, job(3, 1e-9, 1L << 48)))
          .hasMessageContaining("any field");
    }
  }
}
