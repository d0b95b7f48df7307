package org.sepia.internal.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.internal.Uniformity.assertUniform;

import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.testing.Cluster;

class ShuffleAndSortTest {
  private static final Field SMALL = Field.of(257);
  private static final Field LARGE = Field.holding(1L << 60);

  private static void assertSorts(Cluster cluster, long seed, int rows, int width) {
    SplittableRandom random = new SplittableRandom(seed);
    Field field = Field.holding(rows);
    long[] keys = random.longs(rows, 0, 1L << width).toArray();
    long[] payload = random.longs(rows, 0, LARGE.modulus()).toArray();
    List<long[]> sorted =
        cluster
            .run(
                peer -> {
                  List<SecretVector> bits = new ArrayList<>();
                  for (int bit = 0; bit < width; bit++) {
                    int place = bit;
                    bits.add(
                        peer.secret(
                            field, Arrays.stream(keys).map(k -> (k >> place) & 1).toArray()));
                  }
                  List<SecretVector> columns =
                      List.of(peer.secret(LARGE, keys), bits.get(0), peer.secret(LARGE, payload));
                  return peer.engine().sort(SecretBits.of(bits), columns).stream()
                      .map(SecretVector::open)
                      .toList();
                })
            .value();
    List<Integer> stable =
        IntStream.range(0, rows).boxed().sorted(Comparator.comparingLong(i -> keys[i])).toList();
    assertThat(sorted.get(0)).isEqualTo(stable.stream().mapToLong(i -> keys[i]).toArray());
    assertThat(sorted.get(1)).isEqualTo(stable.stream().mapToLong(i -> keys[i] & 1).toArray());
    assertThat(sorted.get(2)).isEqualTo(stable.stream().mapToLong(i -> payload[i]).toArray());
  }

  @Property(seed = "1", tries = 40)
  void sortIsStableAndCarriesColumnsOfAnyField(
      @ForAll long seed,
      @ForAll @IntRange(max = 300) int rows,
      @ForAll @IntRange(min = 1, max = 13) int width,
      @ForAll @IntRange(min = 3, max = 7) int peers) {
    assertSorts(Cluster.of(peers), seed, rows, width);
    assertSorts(Cluster.cleartext(), seed, rows, width);
  }

  @ParameterizedTest
  @CsvSource({"3,1,40000", "9,1,50", "9,4,50", "11,5,9", "15,7,11", "16,7,1"})
  void sortWorksForAnyCommittee(int peers, int threshold, int rows) {
    assertSorts(Cluster.of(peers, threshold), peers, rows, 4);
  }

  @ParameterizedTest
  @CsvSource({"3,false", "5,false", "3,true"})
  void everyOrderIsEquallyLikely(int peers, boolean network) {
    List<List<Long>> orders =
        Cluster.of(peers)
            .run(
                peer -> {
                  SharedBackend engine = (SharedBackend) peer.engine();
                  Lane lane = engine.session().lane();
                  Supplier<Shuffle> shuffles =
                      network
                          ? () -> new NetworkShuffle(lane, 3, 3)
                          : RelayShuffle.supply(lane, 3, 3);
                  return Stream.generate(
                          () ->
                              shuffles.get()
                                  .apply(
                                      lane, engine.session().kernels(SMALL), new long[] {0, 1, 2})[
                                  0])
                      .limit(600)
                      .map(shares -> Longs.asList(engine.wrap(SMALL, shares).open()))
                      .toList();
                })
            .value();
    assertUniform(6, orders.stream());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void anyTMembersSitOutATurn(int t) {
    List<int[]> groups = RelayShuffle.revolvingDoor(2 * t + 1, t + 1);
    assertThat(groups.stream().map(group -> Set.copyOf(Ints.asList(group))))
        .doesNotHaveDuplicates()
        .hasSize(IntMath.binomial(2 * t + 1, t))
        .allMatch(group -> group.size() == t + 1 && Collections.max(group) <= 2 * t);
  }

  @Test
  void keyBitsThatAreNotBitsAreAnErrorAndNotACrash() {
    assertThatThrownBy(
            () ->
                Cluster.of(3)
                    .run(
                        peer -> {
                          SecretVector x = peer.secret(SMALL, 0, 7, 1);
                          return peer.engine().sort(SecretBits.of(List.of(x)), List.of(x)).size();
                        }))
        .hasMessageContaining("key bits other than 0 and 1");
  }
}
