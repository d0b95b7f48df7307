package org.sepia.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.testing.Cluster;

/** Mistakes that would otherwise give a wrong number in silence. */
class TrapsTest {
  private static final Field FIELD = Field.forComparison(1000);

  /** Runs a computation that is told whether it is at the one privacy peer that differs. */
  private static long[] differing(int peers, BiFunction<SecretVector, Boolean, long[]> work) {
    AtomicBoolean first = new AtomicBoolean(true);
    return Cluster.of(peers)
        .run(peer -> work.apply(peer.secret(FIELD, 1, 2, 3), first.getAndSet(false)))
        .value();
  }

  static Stream<BiFunction<SecretVector, Boolean, long[]>> divergences() {
    return Stream.of(
        (x, odd) -> x.plus(odd ? 1 : 2).open(),
        (x, odd) -> x.times(odd ? new long[] {1, 2, 3} : new long[] {3, 2, 1}).sum().open(),
        (x, odd) -> x.at(odd ? 0 : 1).pow(2).open(),
        (x, odd) ->
            x.engine().concat(List.of(x.slice(0, odd ? 1 : 2), x.slice(0, odd ? 2 : 1))).open(),
        (x, odd) -> x.toWords(8).xor(x.engine().words(odd ? 3 : 4, 5).not()).open(),
        (x, odd) -> x.lookup(0, 1, 2, odd ? 3 : 4).open(),
        (x, odd) -> x.lessThanBounded(odd ? 1 : 2).open(),
        (x, odd) -> x.slice(odd ? 0 : 1, odd ? 2 : 3).isOdd().open(),
        (x, odd) -> x.toWords(4).bits(odd ? 0 : 1, odd ? 2 : 3).sort(2, 3).open(),
        (x, odd) -> x.toWords(4).plus(x.engine().words(2, odd ? 1 : 2)).toField(FIELD).open(),
        (x, odd) -> x.engine().concat(odd ? List.of(x, x.times(2)) : List.of(x.times(2), x)).open(),
        (x, odd) -> {
          List<SecretVector> squares =
              Stream.of(odd ? 1 : 2, odd ? 2 : 1).map(k -> x.times(k).pow(2)).toList();
          return squares.get(odd ? 0 : 1).open();
        });
  }

  @ParameterizedTest
  @MethodSource("divergences")
  void peersThatUseDifferentPublicValuesFailAtTheStep(
      BiFunction<SecretVector, Boolean, long[]> work) {
    assertThatThrownBy(() -> differing(5, work))
        .isInstanceOf(ComputationException.class)
        .hasMessageContainingAll("different public values", "(step ")
        .hasMessageNotContaining("input");
  }

  @Test
  void noShareIsSentForAnOpeningOnWhichThePeersDiffer() {
    Set<Short> kinds = ConcurrentHashMap.newKeySet();
    MemoryNetwork network =
        new MemoryNetwork(
            new int[] {1, 2, 3},
            1,
            Duration.ofMinutes(1),
            (from, to, frame) -> kinds.add(ByteBuffer.wrap(frame).getShort(2)));
    assertThatThrownBy(
            () ->
                network.run(
                    session ->
                        session.run(
                            () ->
                                new SharedBackend(session)
                                    .random(FIELD, 2)
                                    .at(session.committee().self() / 2)
                                    .open())))
        .hasMessageContaining("different public values");
    assertThat(kinds).contains((short) 11).doesNotContain((short) 7);
  }

  @Test
  void aSumMayBeTakenInAnyOrder() {
    assertThat(
            differing(
                3,
                (x, odd) ->
                    (odd
                            ? x.times(2).plus(5).plus(x.at(0)).times(x)
                            : x.times(x.at(0).plus(x.times(2)).plus(5)))
                        .open()))
        .containsExactly(8, 20, 36);
    assertThat(
            differing(
                3,
                (x, odd) ->
                    (odd ? x.at(0).plus(x.at(1)).plus(x) : x.plus(x.at(0)).plus(x.at(1))).open()))
        .containsExactly(4, 5, 6);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5, 7})
  void conversionIsRightForEveryElementOfTheFactoriesFields(int peers) {
    Field target = Field.holding(1L << 61);
    for (long max : new long[] {1, 250, 1000, 1L << 32, 1L << 60}) {
      for (Field field :
          List.of(Field.forComparison(max), Field.holding(max), Field.forEquality(max))) {
        long p = field.modulus();
        long[] x =
            LongStream.range(0, 1000)
                .flatMap(i -> LongStream.of(i % p, p - 1 - i % p, (p / 2 + i) % p))
                .toArray();
        assertThat(
                Cluster.of(peers).run(peer -> peer.secret(field, x).convert(target).open()).value())
            .isEqualTo(x);
      }
    }
  }

  @Test
  void aMaximumThatHasOverflowedIsRefused() {
    for (LongFunction<Field> factory :
        List.<LongFunction<Field>>of(Field::holding, Field::forComparison, Field::forEquality)) {
      assertThatThrownBy(() -> factory.apply(Long.MIN_VALUE)).hasMessageContaining("overflowed");
    }
  }

  private static void assertCaught(String words, Function<SecretVector, ?> mistake) {
    assertThatThrownBy(
            () -> Cluster.cleartext().run(peer -> mistake.apply(peer.secret(FIELD, 0, 7, 1000))))
        .isInstanceOf(ComputationException.class)
        .hasMessageContaining(words);
  }

  @Test
  void theCleartextClusterCatchesBrokenPreconditions() {
    assertCaught(
        "times overflows",
        x -> x.engine().concat(List.of(x, x.engine().random(FIELD, 1))).times(3));
    assertCaught("numbers that have more", x -> x.engine().sort(x.bits(9), List.of(x)));
    assertCaught("numbers that have more", x -> x.bits(10).lessThan(x.plus(24).bits(10)));
    assertCaught("SecretBits.of takes values from 0 to 1", x -> SecretBits.of(List.of(x)));
    assertCaught("toWords takes values from 0 to 511", x -> x.toWords(9));
    assertCaught("takes values from -1019 to 1019", x -> x.times(-2).abs());
    assertCaught("no divisor of 0", x -> x.divide(x));
    assertCaught("no divisor of 0", x -> x.fixed(0).reciprocal());
    assertCaught("divide overflows", x -> x.toWords(10).divide(x.engine().words(2, 3), 8));
    assertCaught("negative word", x -> x.toWords(10).minus(x.engine().words(1, 1)));
    assertCaught("toField overflows", x -> x.toWords(10).toField(Field.of(997)));
    assertCaught("log2 takes no 0", x -> x.fixed(0).log2());
    assertCaught("sqrt takes", x -> x.plus(-1).fixed(0).sqrt());
    assertCaught("exp2 overflows", x -> x.fixed(0).exp2());
  }

  @Test
  void lowBitsAndResiduesStillPassWhereTheyAreMeant() {
    assertThat(
            Cluster.cleartext()
                .run(
                    peer -> {
                      SecretVector x = peer.secret(FIELD, 1000, 7, 2);
                      SecretVector mixed =
                          x.engine().concat(List.of(x.wrapping(), x.at(2))).times(3);
                      return x.engine()
                          .concat(
                              List.of(
                                  x.bits(2).value(),
                                  x.engine().sort(x.wrapping().bits(2), List.of(x)).get(0),
                                  mixed))
                          .open();
                    })
                .value())
        .containsExactly(0, 3, 2, 1000, 2, 7, 961, 21, 6, 6);
  }
}
