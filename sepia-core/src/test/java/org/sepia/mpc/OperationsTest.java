package org.sepia.mpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.testing.Cluster;

/** Every operation against plain Java, on random committees and fields and in the cleartext. */
@PropertyDefaults(tries = 25, edgeCases = EdgeCasesMode.NONE)
class OperationsTest {
  private static final long[] PRIMES = {
    11,
    257,
    65537,
    16777729,
    (1L << 31) - 1,
    4294967377L,
    (1L << 34) - 41,
    1401085391,
    (1L << 61) - 1,
    2305843009213694017L,
    (1L << 62) - 57
  };

  /** A cluster, a field, and values that favour the edges of their range. */
  static final class Case {
    final SplittableRandom random;
    final int peers;
    final int threshold;
    final Field field;
    final long p;
    final int length;

    Case(long seed) {
      random = new SplittableRandom(seed);
      peers = new int[] {3, 3, 4, 5, 7, 9}[random.nextInt(6)];
      threshold = random.nextBoolean() ? (peers - 1) / 2 : 1 + random.nextInt((peers - 1) / 2);
      field = Field.of(PRIMES[random.nextInt(PRIMES.length)]);
      p = field.modulus();
      length = 1 + random.nextInt(40);
    }

    long value(long max) {
      long[] edges = {0, 1, max / 2, max / 2 + 1, max - 1, max};
      long value = random.nextBoolean() ? edges[random.nextInt(6)] : random.nextLong(max + 1);
      return Math.max(0, Math.min(max, value));
    }

    long[] values(long max) {
      return LongStream.generate(() -> value(max)).limit(length).toArray();
    }

    long[] each(IntToLongFunction value) {
      return IntStream.range(0, length).mapToLong(value).toArray();
    }

    long[] where(IntPredicate test) {
      return each(i -> test.test(i) ? 1 : 0);
    }

    long times(long a, long b) {
      return big(a).multiply(big(b)).mod(big(p)).longValue();
    }

    long total(int from, int to, IntToLongFunction term) {
      return IntStream.range(from, to).mapToLong(term).reduce(0, (a, b) -> (a + b) % p);
    }

    void check(long[] x, long[] y, BinaryOperator<SecretVector> operation, long... expected) {
      List<Cluster> clusters =
          Lists.newArrayList(Cluster.of(peers, threshold), Cluster.cleartext());
      if (peers == 4 || (peers == 7 && System.getProperty("sepia.cheats") != null)) {
        clusters.add(Cluster.active(peers / 3));
      }
      for (Cluster cluster : clusters) {
        long[] opened =
            cluster
                .run(peer -> operation.apply(peer.secret(field, x), peer.secret(field, y)).open())
                .value();
        assertThat(opened).as("m=%d t=%d %s", peers, threshold, field).containsExactly(expected);
      }
    }

    void check(long[] x, UnaryOperator<SecretVector> operation, long... expected) {
      check(x, x, (a, unused) -> operation.apply(a), expected);
    }
  }

  private static BigInteger big(long value) {
    return BigInteger.valueOf(value);
  }

  @Property(seed = "1")
  void linearOperationsAreArithmeticModuloP(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(c.p - 1);
    long[] y = c.values(c.p - 1);
    long k = c.random.nextLong();
    long residue = Math.floorMod(k, c.p);
    c.check(x, y, (a, b) -> a.wrapping().plus(b), c.each(i -> (x[i] + y[i]) % c.p));
    c.check(x, y, (a, b) -> a.wrapping().minus(b), c.each(i -> Math.floorMod(x[i] - y[i], c.p)));
    c.check(
        x,
        a -> a.wrapping().times(k).plus(k),
        c.each(i -> (c.times(x[i], residue) + residue) % c.p));
    c.check(x, a -> a.wrapping().times(y).plus(y), c.each(i -> (c.times(x[i], y[i]) + y[i]) % c.p));
    c.check(x, a -> a.wrapping().prefixSums(), c.each(i -> c.total(0, i + 1, j -> x[j])));
    long sum = c.total(0, c.length, i -> x[i]);
    c.check(x, a -> a.wrapping().repeat(2).sums(c.length), sum, sum);
  }

  @Property(seed = "2")
  void productsAreArithmeticModuloP(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(c.p - 1);
    long[] y = c.values(c.p - 1);
    long exponent = c.value(1000);
    c.check(x, y, (a, b) -> a.wrapping().times(b), c.each(i -> c.times(x[i], y[i])));
    c.check(x, y, (a, b) -> a.wrapping().dot(b), c.total(0, c.length, i -> c.times(x[i], y[i])));
    c.check(
        x,
        y,
        (a, b) -> a.engine().sumOfProducts(List.of(a.wrapping(), b), List.of(b, b)),
        c.each(i -> c.times((x[i] + y[i]) % c.p, y[i])));
    c.check(
        x,
        a -> a.wrapping().pow(exponent),
        c.each(i -> big(x[i]).modPow(big(exponent), big(c.p)).longValue()));
    long[] nonZero = c.each(i -> Math.max(1, x[i]));
    c.check(nonZero, a -> a.wrapping().product(), Arrays.stream(nonZero).reduce(1, c::times));
  }

  @Property(seed = "3")
  void equalAndShortRangeHoldForAnyElements(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(c.p - 1);
    long[] y = c.values(c.p - 1);
    long low = Math.max(0, x[0] - c.value(3));
    long high = Math.min(c.p - 1, low + c.value(9));
    c.check(x, y, SecretVector::equal, c.where(i -> x[i] == y[i]));
    c.check(x, a -> a.equal(y[0]), c.where(i -> x[i] == y[0]));
    c.check(x, SecretVector::isZero, c.where(i -> x[i] == 0));
    c.check(x, a -> a.shortRange(low, high), c.where(i -> low <= x[i] && x[i] <= high));
  }

  @Property(seed = "4")
  void lessThanHoldsForAnyElements(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(c.p - 1);
    long[] y = c.values(c.p - 1);
    c.check(x, y, SecretVector::lessThan, c.where(i -> x[i] < y[i]));
    c.check(x, a -> a.lessThan(y), c.where(i -> x[i] < y[i]));
    c.check(x, a -> a.lessThan(y[0]), c.where(i -> x[i] < y[0]));
    c.check(x, SecretVector::isOdd, c.each(i -> x[i] & 1));
  }

  @Property(seed = "5")
  void boundedComparisonsHoldUpToHalfTheField(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(c.p / 2);
    long[] y = c.values(c.p / 2);
    c.check(x, y, SecretVector::lessThanBounded, c.where(i -> x[i] < y[i]));
    c.check(x, a -> a.lessThanBounded(y[0]), c.where(i -> x[i] < y[0]));
    c.check(x, y, (a, b) -> a.min(b), c.each(i -> Math.min(x[i], y[i])));
    c.check(x, y, (a, b) -> a.max(b), c.each(i -> Math.max(x[i], y[i])));
  }

  @Property(seed = "6", tries = 20)
  void tournamentsFindTheFirstExtreme(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = Arrays.copyOf(c.values(c.p / 2), (int) Math.min(c.length, c.p));
    c.check(x, a -> a.max(), Longs.max(x));
    c.check(x, a -> a.min(), Longs.min(x));
    c.check(x, SecretVector::argmax, Longs.indexOf(x, Longs.max(x)));
  }

  @Property(seed = "7")
  void booleanOperationsFollowTheirTruthTables(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(1);
    long[] y = c.values(1);
    long[] any = c.values(c.p - 1);
    c.check(x, y, SecretVector::and, c.each(i -> x[i] & y[i]));
    c.check(x, y, SecretVector::or, c.each(i -> x[i] | y[i]));
    c.check(x, y, SecretVector::xor, c.each(i -> x[i] ^ y[i]));
    c.check(x, SecretVector::not, c.each(i -> 1 - x[i]));
    c.check(x, any, (a, b) -> a.not().select(b, a), c.each(i -> x[i] == 0 ? any[i] : 1));
  }

  @Property(seed = "8")
  void lookupReadsAnyTable(@ForAll long seed) {
    Case c = new Case(seed);
    long size = 1 + c.value(Math.min(150, c.p - 1));
    long[] table = LongStream.generate(() -> c.value(c.p - 1)).limit(size).toArray();
    long[] x = c.values(size - 1);
    c.check(x, a -> a.lookup(table), c.each(i -> table[(int) x[i]]));
  }

  @Property(seed = "9")
  void bitsDecomposeAndCompare(@ForAll long seed) {
    Case c = new Case(seed);
    int width = 1 + (int) c.value(c.field.bits() - 1);
    int place = c.random.nextInt(width);
    long[] x = c.values(Math.min(c.p - 1, (1L << width) - 1));
    long[] y = c.values(Math.min(c.p - 1, (1L << width) - 1));
    c.check(x, a -> a.bits(width).value(), x);
    c.check(x, a -> a.bits(width).bit(place), c.each(i -> (x[i] >> place) & 1));
    c.check(x, a -> a.bits(width).prefixOr().bit(place), c.where(i -> x[i] >> place != 0));
    c.check(x, y, (a, b) -> a.bits(width).lessThan(b.bits(width)), c.where(i -> x[i] < y[i]));
  }

  @Property(seed = "10", tries = 100)
  void conversionKeepsTheNumberOrItsResidue(@ForAll long seed) {
    Case c = new Case(seed);
    Field target = Field.of(PRIMES[1 + c.random.nextInt(PRIMES.length - 1)]);
    long[] x = c.values(c.p - 1);
    c.check(x, a -> a.wrapping().convert(target), c.each(i -> x[i] % target.modulus()));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5})
  void vectorsLongerThanAChunkABatchAndAWindowComeOutRight(int peers) {
    Field field = Field.forComparison(1 << 20);
    SplittableRandom random = new SplittableRandom(peers);
    long[] x = random.longs(1_300_001, 0, 1000).toArray();
    long[] y = random.longs(x.length, 0, 1000).toArray();
    int compared = 40_003;
    int tested = 300_007;
    List<long[]> opened =
        Cluster.of(peers)
            .run(
                peer -> {
                  SecretVector a = peer.secret(field, x);
                  SecretVector b = peer.secret(field, y);
                  return List.of(
                      a.times(b).open(),
                      a.slice(0, compared).lessThanBounded(b.slice(0, compared)).open(),
                      a.slice(0, tested).pow(2).open());
                })
            .value();
    assertThat(opened.get(0))
        .isEqualTo(IntStream.range(0, x.length).mapToLong(i -> x[i] * y[i]).toArray());
    assertThat(opened.get(1))
        .isEqualTo(IntStream.range(0, compared).mapToLong(i -> x[i] < y[i] ? 1 : 0).toArray());
    assertThat(opened.get(2)).isEqualTo(Arrays.stream(x, 0, tested).map(v -> v * v).toArray());
  }

  @Test
  void emptyVectorsPassThroughEveryKindOfOperation() {
    Field field = Field.of(257);
    Cluster.Run<long[]> run =
        Cluster.of(3)
            .run(
                peer -> {
                  SecretVector none = peer.secret(field);
                  SecretVector still = none.times(none).equal(none).lessThan(none).bits(3).value();
                  return peer.engine().concat(List.of(still, still.sum(), still.product())).open();
                });
    assertThat(run.value()).containsExactly(0, 1);
    assertThat(run.cost().rounds()).isEqualTo(2);
  }
}
