package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.testing.Cluster;

class QuantileAndRankTest {
  private static final long HUGE = (1L << 61) - 100;
  private static final List<Bounds> BOUNDS =
      List.of(
          Bounds.vector(1, 1),
          Bounds.vector(5, 255),
          Bounds.vector(4, 256),
          Bounds.vector(2, HUGE),
          Bounds.vector(2, HUGE / 2).withMin(-HUGE / 2).withDecimals(18),
          Bounds.vector(3, 1).withMin(-900).withMax(-7),
          Bounds.vector(4, 1)
              .withMin(-1000)
              .withMax(1000, 5, -1, 70_003)
              .withMin(-1000, 5, -2, 70_000)
              .withDecimals(2));

  /** Mostly at or next to a bound, which also makes many ties. */
  private static long[][] values(Bounds bounds, int peers, Random random) {
    long[][] values = new long[peers][bounds.length()];
    for (long[] own : values) {
      Arrays.setAll(
          own,
          i -> {
            long min = bounds.min(i);
            long max = bounds.max(i);
            long[] choices = {min, max, Math.max(min, max - 1), random.nextLong(min, max + 1)};
            return choices[random.nextInt(choices.length)];
          });
    }
    return values;
  }

  private static void check(Cluster cluster, Job job, int tenthsOfPercent, long[][] values) {
    Bounds bounds = job.bounds();
    Map<String, Input> inputs = new TreeMap<>();
    Map<String, List<Integer>> ranks = new TreeMap<>();
    for (long[] own : values) {
      String name = "member " + inputs.size();
      inputs.put(name, Input.scaled(bounds.decimals(), own));
      ranks.put(
          name,
          IntStream.range(0, own.length)
              .mapToObj(i -> 1 + (int) Arrays.stream(values).filter(v -> v[i] > own[i]).count())
              .toList());
    }
    assertThat(
            Maps.transformValues(cluster.results(new Rank(), job, inputs), r -> r.value().values()))
        .isEqualTo(ranks);

    int place = Math.max(1, (tenthsOfPercent * values.length + 999) / 1000);
    List<BigDecimal> quantiles =
        IntStream.range(0, bounds.length())
            .mapToLong(
                i -> Arrays.stream(values).mapToLong(v -> v[i]).sorted().toArray()[place - 1])
            .mapToObj(value -> BigDecimal.valueOf(value, bounds.decimals()))
            .toList();
    Job asked = job.with(Quantile.PERCENTILE, tenthsOfPercent / 10.0);
    assertThat(cluster.run(new Quantile(), asked, List.copyOf(inputs.values())).value().values())
        .usingElementComparator(BigDecimal::compareTo)
        .containsExactlyElementsOf(quantiles);
  }

  @ParameterizedTest
  @CsvSource({"0,140", "3,28", "5,14", "7,7"})
  void bothEqualThePlainComputation(int privacyPeers, int cases) {
    Cluster cluster = privacyPeers == 0 ? Cluster.cleartext(3) : Cluster.of(privacyPeers);
    Random random = new Random(privacyPeers);
    for (int i = 0; i < cases; i++) {
      Bounds bounds = BOUNDS.get(i % BOUNDS.size());
      int peers = 2 + random.nextInt(10);
      Job job = Job.of(peers + random.nextInt(3), bounds).withMinInputs(2);
      int[] percentiles = {0, 500, 1000, random.nextInt(1001)};
      check(cluster, job, percentiles[random.nextInt(4)], values(bounds, peers, random));
    }
  }

  @Test
  void equalValuesAllRankFirstHoweverMany() {
    for (int peers : new int[] {2, 3, 4, 5, 6, 9, 10, 250, 251, 258}) {
      Job job = Job.of(peers, Bounds.vector(2, 1)).withVerification(false);
      long[][] values = new long[peers][2];
      values[0][1] = 1;
      check(Cluster.of(3), job, 500, values);
    }
  }

  @Test
  void aVectorLongerThanOneSortIsTakenInBlocks() {
    Job job = Job.of(140, Bounds.vector(1875, 3)).withVerification(false);
    check(Cluster.of(3), job, 900, values(job.bounds(), 140, new Random(1)));
  }

  @Test
  void thePlaceIsExactWhereDoublesAreNot() {
    long[][] values = new long[100][];
    Arrays.setAll(values, i -> new long[] {i});
    for (int tenths : new int[] {70, 140, 280, 550, 560}) {
      check(Cluster.cleartext(), Job.of(100, Bounds.vector(1, 99)), tenths, values);
    }
  }

  @Test
  void whatCannotBeComputedIsRefused() {
    List<Input> inputs = List.of(Input.vector(1), Input.vector(1));
    Job job = Job.of(2, Bounds.vector(1, 1));
    assertThatThrownBy(() -> Cluster.of(3).run(new Quantile(), job.withFormat(1), inputs))
        .hasMessageContaining("needs format 2");
    Job wide = Job.of(2, Bounds.vector(1, Long.MAX_VALUE).withMin(-5));
    assertThatThrownBy(() -> Cluster.of(3).run(new Rank(), wide, inputs))
        .hasMessageContaining("Lower the job's bounds");
  }
}
