package org.sepia.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import org.junit.jupiter.api.Test;
import org.sepia.testing.Cluster;

/** Signed and fixed-point numbers and shapes against exact arithmetic, at their bounds. */
@PropertyDefaults(tries = 8, edgeCases = EdgeCasesMode.NONE)
class NumbersTest {
  private static final long[] PRIMES = {
    251,
    257,
    2039,
    65537,
    4294967377L,
    1401085391,
    (1L << 61) - 1,
    2305843009213694017L,
    (1L << 62) - 57
  };
  private static final Field LARGEST = Field.holding(1L << 61);
  private static final int LENGTH = 24;

  private static final class Case {
    final SplittableRandom random;
    final int peers;
    Field field;

    Case(long seed) {
      random = new SplittableRandom(seed);
      peers = 3 + 2 * random.nextInt(3);
      field = Field.of(PRIMES[random.nextInt(PRIMES.length)]);
    }

    long half() {
      return field.modulus() / 2;
    }

    /** Both ends, what is next to them and to 0, and numbers of every size. */
    long[] values(long min, long max) {
      long[] edges = {min, min + 1, -1, 0, 1, max - 1, max};
      int start = random.nextInt(LENGTH);
      return each(
          i ->
              Longs.constrainToRange(
                  (i + start) % LENGTH < edges.length
                      ? edges[(i + start) % LENGTH]
                      : random.nextLong(min, max + 1) >> random.nextInt(field.bits()),
                  min,
                  max));
    }

    /** On shares, and the very same in the clear. */
    long[] run(long[] x, long[] y, BinaryOperator<SecretVector> operation) {
      Function<Cluster.Peer, long[]> work =
          peer -> operation.apply(peer.secret(field, x), peer.secret(field, y)).openSigned();
      long[] opened = Cluster.of(peers).run(work).value();
      assertThat(opened)
          .as("m=%d %s", peers, field)
          .containsExactly(Cluster.cleartext(peers / 2).run(work).value());
      return opened;
    }

    void check(long[] x, UnaryOperator<SecretVector> operation, LongUnaryOperator expected) {
      assertThat(run(x, x, (a, b) -> operation.apply(a)))
          .containsExactly(each(i -> expected.applyAsLong(x[i])));
    }
  }

  private static long[] each(IntToLongFunction value) {
    return IntStream.range(0, LENGTH).mapToLong(value).toArray();
  }

  @Property(seed = "1", tries = 40)
  void signsAndShiftsHoldUpToHalfTheField(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(-c.half(), c.half());
    int places = c.random.nextInt(c.field.bits() + 1);
    c.check(x, SecretVector::isNegative, v -> v < 0 ? 1 : 0);
    c.check(x, SecretVector::abs, Math::abs);
    c.check(x, a -> a.shiftRight(places), v -> v >> places);
    c.check(c.values(-c.half() / 4, c.half() / 4), a -> a.shiftLeft(2), v -> 4 * v);
  }

  @Property(seed = "2")
  void divisionRoundsDown(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(-c.half(), c.half());
    long[] y = c.values(1, c.half());
    assertThat(c.run(x, y, SecretVector::divide))
        .containsExactly(each(i -> Math.floorDiv(x[i], y[i])));
    for (long divisor : new long[] {y[0], 3, Long.MAX_VALUE}) {
      c.check(x, a -> a.divide(divisor), v -> Math.floorDiv(v, divisor));
    }
  }

  private static BigInteger big(long value) {
    return BigInteger.valueOf(value);
  }

  @Property(seed = "3", tries = 7)
  void fixedPointKeepsItsStatedErrors(@ForAll long seed) {
    Case c = new Case(seed);
    c.field = LARGEST;
    int f = new int[] {0, 8, 16, 24, 30}[c.random.nextInt(5)];
    long one = 1L << f;
    long root = LongMath.sqrt(c.half() - one, RoundingMode.FLOOR);
    long[] x = c.values(-root, root);
    long[] y = Arrays.stream(c.values(-root, root)).map(v -> v == 0 ? 1 : v).toArray();
    long[] positive = c.values(1, c.half());
    long[] exponents = c.values(-(f + 3) * one, (60 - f) * one - 1);
    BiFunction<long[], BinaryOperator<SecretFixed>, long[]> fixed =
        (first, operation) ->
            c.run(first, y, (a, b) -> operation.apply(a.fixed(f, one), b.fixed(f, one)).scaled());

    assertThat(fixed.apply(x, SecretFixed::plus)).containsExactly(each(i -> x[i] + y[i]));
    assertThat(fixed.apply(x, SecretFixed::times))
        .containsExactly(each(i -> (x[i] * y[i] + one / 2) >> f));
    assertThat(fixed.apply(x, SecretFixed::divide)).containsExactly(each(i -> x[i] * one / y[i]));
    assertThat(fixed.apply(x, (a, b) -> b.reciprocal()))
        .containsExactly(each(i -> one * one / y[i]));
    assertThat(fixed.apply(x, (a, b) -> a.min(b).minus(a.max(b))))
        .containsExactly(each(i -> -Math.abs(x[i] - y[i])));
    assertThat(fixed.apply(positive, (a, b) -> a.sqrt()))
        .containsExactly(each(i -> big(positive[i]).shiftLeft(f).sqrt().longValue()));
    long[] logs = fixed.apply(positive, (a, b) -> a.log2());
    long[] powers = fixed.apply(exponents, (a, b) -> a.exp2());
    for (int i = 0; i < LENGTH; i++) {
      assertThat((double) logs[i])
          .isCloseTo((Math.log((double) positive[i]) / Math.log(2) - f) * one, within(0.99));
      double power = Math.pow(2, f + exponents[i] / (double) one);
      assertThat((double) powers[i]).isCloseTo(power, within(1 + power / one));
    }
  }

  @Test
  void decimalsAndPublicNumbersBecomeFixedPoint() {
    double[] opened =
        Cluster.of(3)
            .run(peer -> peer.secret(LARGEST, -125, 1999).fixed(20, 100).times(0.1).plus(-2).open())
            .value();
    assertThat(opened).containsExactly(new double[] {-2.125, -0.001}, within(2e-5));
  }

  @Property(seed = "4")
  void shapesFollowTheirDefinitions(@ForAll long seed) {
    Case c = new Case(seed);
    long[] x = c.values(-4, 4);
    long[] y = c.values(-4, 4);
    assertThat(c.run(x, y, (a, b) -> a.transpose(4)))
        .containsExactly(each(i -> x[i % 4 * 6 + i / 4]));
    // 4 x 6 times 6 x 3.
    assertThat(c.run(x, y, (a, b) -> a.matrixProduct(b.slice(0, 18), 6)))
        .containsExactly(
            IntStream.range(0, 12)
                .mapToLong(
                    i ->
                        IntStream.range(0, 6)
                            .mapToLong(k -> x[i / 3 * 6 + k] * y[k * 3 + i % 3])
                            .sum())
                .toArray());
    assertThat(c.run(x, y, (a, b) -> a.at(0).minus(b).times(b.at(1))))
        .containsExactly(each(i -> (x[0] - y[i]) * y[1]));
    assertThat(c.run(x, y, (a, b) -> a.isNegative().select(b.at(0), b)))
        .containsExactly(each(i -> x[i] < 0 ? y[0] : y[i]));
    long[] small = c.values(0, 4);
    assertThat(c.run(small, y, (a, b) -> a.at(0).lessThanBounded(a)))
        .containsExactly(each(i -> small[0] < small[i] ? 1 : 0));
    assertThat(c.run(small, y, (a, b) -> a.oneHot(5)))
        .containsExactly(
            IntStream.range(0, 5 * LENGTH).mapToLong(i -> small[i / 5] == i % 5 ? 1 : 0).toArray());
    long[] large = c.values(0, c.half());
    assertThat(c.run(large, y, (a, b) -> a.argmin())).containsExactly(Longs.indexOf(large, 0));
  }

  @Test
  void aMatrixProductTakesOneMultiplicationForEachResult() {
    Cost cost =
        Cluster.of(3)
            .run(
                peer ->
                    peer.secret(LARGEST, new long[24])
                        .matrixProduct(peer.secret(LARGEST, new long[18]), 6)
                        .length())
            .cost();
    assertThat(cost.multiplications()).isEqualTo(12);
    assertThat(cost.rounds()).isEqualTo(1);
  }
}
