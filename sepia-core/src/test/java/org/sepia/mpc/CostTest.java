package org.sepia.mpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.testing.Cluster;

/** Counted multiplications and rounds, against the paper's formulas and our own Javadoc. */
class CostTest {
  private static final int N = 2000;

  private static Cost cost(int peers, Field field, Function<SecretVector, ?> operation) {
    return Cluster.of(peers)
        .run(peer -> operation.apply(peer.secret(field, new long[N])) != null)
        .cost();
  }

  @ParameterizedTest
  @CsvSource({"257,8", "65537,16", "16777729,25", "4294967377,34", "2305843009213694017,62"})
  void equalTakesLPlusKMinusTwoMultiplicationsInLRounds(long p, int multiplications) {
    Field field = Field.of(p);
    Cost cost = cost(5, field, x -> x.equal(x));
    assertThat(cost.multiplications())
        .isEqualTo(N * (field.bits() + Long.bitCount(p - 1) - 2L))
        .isEqualTo((long) N * multiplications);
    assertThat(cost.rounds()).isLessThanOrEqualTo(field.bits());
  }

  @ParameterizedTest
  @CsvSource({
    "3,2147483647", "5,2147483647", "7,2147483647", "9,2147483647",
    "3,4294967377", "5,4294967377", "7,4294967377", "9,4294967377",
    "3,1401085391", "3,2305843009213693951", "9,2305843009213693951"
  })
  void lessThanStaysWithin24LPlus5MultiplicationsAnd2LPlus10Rounds(int peers, long p) {
    Field field = Field.of(p);
    long l = field.bits();
    Cost secret = cost(peers, field, x -> x.lessThan(x));
    assertThat(secret.multiplications()).isBetween(N * l, N * (24 * l + 5));
    assertThat(secret.rounds()).isBetween(1L, 2 * l + 10);
    assertThat(cost(peers, field, x -> x.lessThan(7)).multiplications())
        .isBetween(N * l, N * (16 * l + 5));
  }

  /** The product has y - x + 1 factors, so the paper's log(y - x) is rounded up past an integer. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 10, 16, 100})
  void shortRangeAddsItsSpanAndThatSpansLogarithm(int span) {
    Cost cost = cost(3, Field.of(4294967377L), x -> x.shortRange(5, 5 + span));
    assertThat(cost.multiplications()).isEqualTo(N * (span + 33 + 3 - 2L));
    assertThat(cost.rounds())
        .isLessThanOrEqualTo(33 + IntMath.log2(span + 1, RoundingMode.CEILING));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5, 9})
  void aBoundedComparisonSendsUnderAQuarterOfAMasksBytes(int peers) {
    Field field = Field.forComparison((1L << 32) - 1);
    Cost sign = cost(peers, field, x -> x.lessThanBounded(x));
    Cost mask = cost(peers, field, SecretVector::isOdd);
    int t = (peers - 1) / 2;
    assertThat((double) mask.multiplications()).isLessThan(N * (t + 1.4) * field.bits());
    assertThat(mask.rounds()).isLessThanOrEqualTo(6 + 9 + 1);
    assertThat(sign.bytes()).isLessThan(mask.bytes() / 4);
    assertThat(sign.rounds()).isLessThanOrEqualTo(mask.rounds());
  }

  @Test
  void prefixOrTakesOneMultiplicationAndRoundABitButTheFirst() {
    Cost cost = cost(3, Field.of(257), x -> SecretBits.of(Collections.nCopies(9, x)).prefixOr());
    assertThat(cost.multiplications()).isEqualTo(8L * N);
    assertThat(cost.rounds()).isEqualTo(8);
  }

  @Test
  void withThreePeersAMultiplicationSendsOneElementInTheFieldsBytes() {
    assertThat(cost(3, Field.of(65537), x -> x.times(x))).isEqualTo(new Cost(N, 1, 32 + 3 * N));
  }

  @Test
  void aDotProductIsOneMultiplication() {
    assertThat(cost(5, Field.of(257), x -> x.dot(x)).multiplications()).isEqualTo(1);
  }

  @Test
  void operationsRunTogetherShareRounds() {
    Cost cost = cost(3, Field.of(257), x -> x.engine().together(x::isZero, () -> x.pow(16)));
    assertThat(cost.rounds()).isEqualTo(8);
    assertThat(cost.multiplications()).isEqualTo((8L + 4) * N);
  }

  @Test
  void preparedMasksTakeMostOfAComparisonsCost() {
    Field field = Field.forComparison((1L << 32) - 1);
    int length = 20_001;
    Cost online =
        Cluster.of(3)
            .run(
                peer -> {
                  peer.engine().prepareComparisons(field, length);
                  Cost before = peer.engine().cost();
                  assertThat(peer.secret(field, new long[length]).lessThanBounded(1).open())
                      .containsOnly(1);
                  return new Cost(peer.engine().cost().minus(before).multiplications(), 0, 0);
                })
            .value();
    assertThat(online.multiplications()).isLessThan((long) length * field.bits());
  }
}
