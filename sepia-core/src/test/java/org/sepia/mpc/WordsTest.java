package org.sepia.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.sepia.internal.Uniformity.assertUniform;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.testing.Cluster;

/** Every operation on words against plain Java, on random committees and in the cleartext. */
@PropertyDefaults(tries = 10, edgeCases = EdgeCasesMode.NONE)
class WordsTest {
  private static final Field FIELD = Field.holding(1L << 61);

  private static final class Case {
    final SplittableRandom random;
    final int peers;
    final int length;

    Case(long seed) {
      random = new SplittableRandom(seed);
      peers = new int[] {3, 4, 5, 7, 8, 9}[random.nextInt(6)];
      length = new int[] {1, 63, 64, 65, 200}[random.nextInt(5)];
    }

    /** Numbers of a random width that favour the edges. */
    long[] values() {
      long max = (1L << (1 + random.nextInt(61))) - 1;
      long[] edges = {0, 1, max / 2, max / 2 + 1, max - 1, max};
      return each(i -> random.nextBoolean() ? edges[random.nextInt(6)] : random.nextLong(max + 1));
    }

    long[] each(IntToLongFunction value) {
      return IntStream.range(0, length).mapToLong(value).toArray();
    }

    long[] where(IntPredicate test) {
      return each(i -> test.test(i) ? 1 : 0);
    }

    void check(long[] x, long[] y, BinaryOperator<SecretWords> operation, long... expected) {
      List<Cluster> clusters = Lists.newArrayList(Cluster.of(peers), Cluster.cleartext());
      if (peers == 4 || (peers == 7 && System.getProperty("sepia.cheats") != null)) {
        clusters.add(Cluster.active(peers / 3));
      }
      for (Cluster cluster : clusters) {
        assertThat(
                cluster.run(peer -> operation.apply(words(peer, x), words(peer, y)).open()).value())
            .as("m=%d", peers)
            .containsExactly(expected);
      }
    }
  }

  private static int width(long[] values) {
    return Long.SIZE - Long.numberOfLeadingZeros(Longs.max(values) | 1);
  }

  private static SecretWords words(Cluster.Peer peer, long[] values) {
    return peer.secret(FIELD, values).toWords(width(values));
  }

  @Property(seed = "1")
  void logicFollowsItsTruthTables(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values();
    long[] y = c.values();
    c.check(x, y, SecretWords::and, c.each(i -> x[i] & y[i]));
    c.check(x, y, SecretWords::or, c.each(i -> x[i] | y[i]));
    c.check(x, y, (a, b) -> a.not().xor(b), c.each(i -> x[i] ^ y[i] ^ ((1L << width(x)) - 1)));
    c.check(x, y, (a, b) -> a.bits(0, 1).select(a, b), c.each(i -> x[i] % 2 == 1 ? x[i] : y[i]));
  }

  @Property(seed = "2")
  void comparisonsAndSumsHoldForAnyWidths(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values();
    long[] other = c.values();
    long[] y = c.each(i -> i % 3 == 0 ? x[i] : other[i]);
    c.check(x, y, SecretWords::lessThan, c.where(i -> x[i] < y[i]));
    c.check(x, y, SecretWords::equal, c.where(i -> x[i] == y[i]));
    c.check(x, y, (a, b) -> a.isZero(), c.where(i -> x[i] == 0));
    c.check(x, y, SecretWords::plus, c.each(i -> x[i] + y[i]));
    c.check(x, y, (a, b) -> a.plus(b).minus(b), x);
    c.check(x, y, (a, b) -> a.slice(0, 1).lessThan(b), c.where(i -> x[0] < y[i]));
    c.check(x, y, (a, b) -> a.plus(a.engine().words(62, y[0])), c.each(i -> x[i] + y[0]));
    c.check(
        x,
        y,
        (a, b) -> a.join(b).lessThan(b.join(a).bits(-1, 200)).bits(0, 1),
        c.where(i -> joined(x, y, i).compareTo(joined(y, x, i).shiftLeft(1)) < 0));
  }

  private static BigInteger joined(long[] low, long[] high, int i) {
    return BigInteger.valueOf(high[i]).shiftLeft(width(low)).or(BigInteger.valueOf(low[i]));
  }

  @ParameterizedTest
  @CsvSource({"3,5000", "3,70001", "4,70001", "5,70001"})
  void longVectorsTakeOtherCircuitsToTheSameAnswers(int peers, int length) {
    SplittableRandom random = new SplittableRandom(length);
    long[] x = random.longs(length, 0, 1 << 13).toArray();
    long[] y = random.longs(length, 0, 1 << 13).toArray();
    long[] opened =
        Cluster.of(peers)
            .run(
                peer -> {
                  SecretWords a = words(peer, x);
                  SecretWords b = words(peer, y);
                  return a.lessThan(b).join(a.plus(b)).toField(FIELD).open();
                })
            .value();
    assertThat(opened)
        .isEqualTo(
            IntStream.range(0, length)
                .mapToLong(i -> 2 * (x[i] + y[i]) + (x[i] < y[i] ? 1 : 0))
                .toArray());
  }

  /** At t = 1 an active conversion takes 2^17 elements at a time. */
  @Test
  @EnabledIfSystemProperty(named = "sepia.cheats", matches = ".+")
  void anActiveConversionJoinsItsBatches() {
    long[] x = new SplittableRandom(1).longs((1 << 17) + 70, 0, 2).toArray();
    assertThat(Cluster.active(1).run(peer -> words(peer, x).toField(FIELD).open()).value())
        .isEqualTo(x);
  }

  @Property(seed = "3")
  void movesKeepEveryBit(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values();
    long[] y = c.values();
    int from = c.random.nextInt(c.length);
    int[] positions = c.random.ints(70, 0, c.length).toArray();
    c.check(
        x,
        y,
        (a, b) -> a.engine().concatWords(List.of(a.slice(from, c.length), b, a.slice(0, from))),
        Longs.concat(Arrays.copyOfRange(x, from, c.length), y, Arrays.copyOf(x, from)));
    c.check(
        x,
        y,
        (a, b) -> b.join(a).at(positions).bits(b.width(), b.width() + 63),
        Arrays.stream(positions).mapToLong(i -> x[i]).toArray());
  }

  @Property(seed = "4", tries = 8)
  void divisionIsExactAndTheLogarithmWithinAUnit(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values();
    long[] y = Arrays.stream(c.values()).map(v -> Math.max(1, v)).toArray();
    c.check(x, y, (a, b) -> a.divide(b, a.width()), c.each(i -> x[i] / y[i]));
    int f = c.random.nextInt(41);
    long[] logs = Cluster.cleartext().run(peer -> words(peer, x).log2(f).open()).value();
    c.check(x, y, (a, b) -> a.log2(f), logs);
    for (int i = 0; i < c.length; i++) {
      assertThat((double) logs[i])
          .isCloseTo(
              Math.scalb(Math.log((double) Math.max(1, x[i])) / Math.log(2), f), within(0.99));
    }
  }

  @Property(seed = "5")
  void sortingIsStableWithinEachRun(@ForAll long seed) {
    Case c = new Case(seed);
    int run = c.length == 200 ? 50 : c.length;
    long[] keys = c.values();
    long[] payload = c.values();
    Comparator<Integer> byKey = Comparator.comparingLong(i -> keys[i]);
    List<Integer> rows = IntStream.range(0, c.length).boxed().toList();
    c.check(
        keys,
        payload,
        (k, p) -> p.join(k).sort(k.width(), run).bits(0, p.width()),
        rows.stream()
            .sorted(Comparator.<Integer>comparingInt(i -> i / run).thenComparing(byKey))
            .mapToLong(i -> payload[i])
            .toArray());
    int count = c.random.nextInt(c.length + 1);
    c.check(
        keys,
        payload,
        (k, p) -> p.join(k).smallest(k.width(), count).bits(0, p.width()),
        rows.stream().sorted(byKey).limit(count).mapToLong(i -> payload[i]).toArray());
  }

  @ParameterizedTest
  @CsvSource({"3,1,80000", "9,1,50", "11,5,9", "16,7,11", "17,2,1"})
  void sortingWorksForAnyCommittee(int peers, int threshold, int rows) {
    long[] x = new SplittableRandom(peers).longs(rows, 0, 1000).toArray();
    assertThat(
            Cluster.of(peers, threshold)
                .run(peer -> words(peer, x).sort(width(x), rows).open())
                .value())
        .isEqualTo(Arrays.stream(x).sorted().toArray());
  }

  @ParameterizedTest
  @CsvSource({"3,1,600", "4,1,600", "5,2,600", "15,7,150"})
  void everyOrderOfARunIsEquallyLikely(int peers, int threshold, int runs) {
    long[] x = LongStream.range(0, 3L * runs).map(i -> i % 3).toArray();
    long[] shuffled =
        Cluster.of(peers, threshold).run(peer -> words(peer, x).shuffle(3).open()).value();
    assertUniform(6, Lists.partition(Longs.asList(shuffled), 3).stream());
  }

  @Test
  void emptyWordsPassThroughEveryKindOfOperation() {
    assertThat(
            Cluster.of(3)
                .run(
                    peer -> {
                      SecretWords none = peer.secret(FIELD).toWords(9);
                      return none.plus(none)
                          .shuffle(1)
                          .sort(3, 1)
                          .smallest(3, 0)
                          .toField(FIELD)
                          .open();
                    })
                .value())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"65536,32,32", "64,96,7"})
  void aComparisonTakesTheFewestAndsOrTheFewestRounds(int length, int ands, int rounds) {
    Cost cost =
        Cluster.of(3)
            .run(
                peer -> {
                  SecretWords x = peer.secret(FIELD, new long[length]).toWords(32);
                  SecretWords y = x.not();
                  Cost before = peer.engine().cost();
                  assertThat(x.lessThan(y).length()).isEqualTo(length);
                  return peer.engine().cost().minus(before);
                })
            .value();
    assertThat(cost.multiplications()).isBetween(32L * length, (long) ands * length);
    assertThat(cost.rounds()).isLessThanOrEqualTo(rounds);
    assertThat(cost.bytes()).isEqualTo(cost.multiplications() / 8 + 32 * cost.rounds());
  }
}
