package org.sepia.internal.circuit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.internal.Uniformity.assertUniform;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.testing.Cluster;

class MasksTest {
  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 7, 9})
  void randomBitsAreUniformAndIndependent(int peers) {
    long[] bits =
        Cluster.of(peers)
            .run(peer -> peer.engine().randomBits(Field.of(257), 60_000).open())
            .value();
    assertUniform(8, Lists.partition(Longs.asList(bits), 3).stream());
    assertThat(bits).containsOnly(0, 1);
  }

  /** Primes for each of the two tests that a number is below p. */
  @ParameterizedTest
  @ValueSource(ints = {11, 17, 23, 29, 31, 41})
  void randomNumbersAreUniformOverTheWholeField(int p) {
    Field field = Field.of(p);
    List<long[]> drawn =
        Cluster.of(3)
            .run(
                peer ->
                    List.of(
                        peer.engine().randomBitwise(field, 20_000).value().open(),
                        peer.engine().random(field, 20_000).open(),
                        peer.engine().publicRandom(field, 20_000)))
            .value();
    drawn.forEach(numbers -> assertUniform(p, Arrays.stream(numbers).boxed()));
  }

  /** The masks hide perfectly: there is no statistical slack that could be too small. */
  @ParameterizedTest
  @ValueSource(longs = {0, 22})
  void aMaskedValueIsUniformWhateverTheSecret(long secret) {
    Field field = Field.of(23);
    long[] secrets = LongStream.generate(() -> secret).limit(10_000).toArray();
    long[] masked =
        Cluster.of(3)
            .run(
                peer -> {
                  SharedBackend engine = (SharedBackend) peer.engine();
                  return new MaskFactory(engine.session().lane(), field)
                      .take(secrets.length)
                      .openMasked(engine.shares(peer.secret(field, secrets)));
                })
            .value();
    assertUniform(23, Arrays.stream(masked).boxed());
  }

  @Test
  void aPreparedMaskIsUsedOnceWhicheverLaneTakesIt() {
    Field field = Field.holding(1L << 60);
    long[] masks =
        Cluster.of(3)
            .run(
                peer -> {
                  SharedBackend engine = (SharedBackend) peer.engine();
                  Supplier<long[]> use =
                      () ->
                          new MaskFactory(engine.session().lane(), field)
                              .take(30)
                              .openMasked(new long[30]);
                  engine.prepareComparisons(field, 100);
                  List<long[]> both = engine.together(use, use);
                  return Longs.concat(both.get(0), both.get(1), use.get(), use.get(), use.get());
                })
            .value();
    assertThat(masks).hasSize(150).doesNotHaveDuplicates();
  }
}
