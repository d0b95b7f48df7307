package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Modulus;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.Shamir;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;

/**
 * What any t privacy peers see of a multiplication and its opening, taken together: their shares of
 * the factors and of the product, and every element sent to or by them. Two inputs with the same
 * product must satisfy the same equations of degree up to two; a leak is an equation that holds for
 * one and not for the other.
 */
class ViewTest {
  private static final Field FIELD = Field.holding(1L << 30);
  private static final int SAMPLES = 700;

  /** Each variable that was seen, as one value for each sample, with the members that saw it. */
  private record Seen(Set<Integer> by, List<Long> values) {}

  private static List<Seen> observe(int m, int t, long a, long b, boolean reduce) {
    Map<String, Seen> seen = new ConcurrentSkipListMap<>();
    MemoryNetwork.Tap tap =
        (from, to, frame) -> {
          Header header = Header.read(frame);
          if (header.modulus() != 0 && frame.length > Header.BYTES) {
            seen.put(
                header.step() + ":" + from + ">" + to,
                new Seen(Set.of(from, to), read(frame, Header.BYTES)));
          }
        };
    byte[][] x = share(m, t, a);
    byte[][] y = share(m, t, b);
    new MemoryNetwork(IntStream.rangeClosed(1, m).toArray(), t, Duration.ofMinutes(1), tap)
        .run(
            session ->
                session.run(
                    () -> {
                      int self = session.committee().self();
                      SharedBackend engine = new SharedBackend(session, m, reduce ? 2 : 1);
                      long[] left = Longs.toArray(read(x[self], 0));
                      long[] right = Longs.toArray(read(y[self], 0));
                      SecretVector product =
                          reduce
                              ? engine.wrap(FIELD, left).times(engine.wrap(FIELD, right))
                              : engine.wrap(FIELD, left).times(right);
                      seen.put("x" + self, new Seen(Set.of(self), Longs.asList(left)));
                      seen.put("y" + self, new Seen(Set.of(self), Longs.asList(right)));
                      seen.put(
                          "z" + self, new Seen(Set.of(self), Longs.asList(engine.shares(product))));
                      return product.open();
                    }));
    return List.copyOf(seen.values());
  }

  private static byte[][] share(int m, int t, long secret) {
    byte[][] shares = new byte[m][SAMPLES * FIELD.bytes()];
    Shamir.share(FIELD, LongStream.generate(() -> secret).limit(SAMPLES).toArray(), t, shares, 0);
    return shares;
  }

  private static List<Long> read(byte[] bytes, int from) {
    long[] values = new long[SAMPLES];
    assertThat(Packing.unpack(FIELD, bytes, from, values, 0, SAMPLES)).isTrue();
    return Longs.asList(values);
  }

  /** For each sample: 1, the coalition's variables, and if there are few enough their products. */
  private static List<long[]> monomials(List<Seen> all, Set<Integer> coalition) {
    List<Seen> view =
        all.stream().filter(seen -> !Collections.disjoint(seen.by(), coalition)).toList();
    Modulus modulus = new Modulus(FIELD);
    List<long[]> samples = new ArrayList<>();
    for (int i = 0; i < SAMPLES; i++) {
      LongStream.Builder terms = LongStream.builder().add(1);
      for (int j = 0; j < view.size(); j++) {
        terms.add(view.get(j).values().get(i));
        for (int k = 0; k <= j && view.size() <= 20; k++) {
          terms.add(modulus.multiply(view.get(j).values().get(i), view.get(k).values().get(i)));
        }
      }
      samples.add(terms.build().toArray());
    }
    return samples.subList(0, samples.get(0).length + 5);
  }

  private static int rank(List<long[]> rows) {
    return rank(new Kernels(FIELD), rows);
  }

  static int rank(Kernels kernels, List<long[]> rows) {
    Map<Integer, long[]> pivots = new LinkedHashMap<>();
    for (long[] original : rows) {
      long[] row = original.clone();
      pivots.forEach(
          (at, pivot) ->
              kernels.subtract(row, kernels.multiply(pivot, row[at], new long[row.length]), row));
      IntStream.range(0, row.length)
          .filter(at -> row[at] != 0)
          .findFirst()
          .ifPresent(
              at -> pivots.put(at, kernels.multiply(row, kernels.modulus().invert(row[at]), row)));
    }
    return pivots.size();
  }

  private static List<Set<Integer>> coalitionsThatTellApart(
      int m, int t, int size, boolean reduce) {
    List<Seen> one = observe(m, t, 0, 0, reduce);
    List<Seen> other = observe(m, t, 0, 5, reduce);
    Set<Integer> members = IntStream.range(0, m).boxed().collect(Collectors.toSet());
    return Sets.combinations(members, size).stream()
        .filter(
            coalition -> {
              List<long[]> a = monomials(one, coalition);
              List<long[]> b = monomials(other, coalition);
              return 2 * rank(Stream.concat(a.stream(), b.stream()).toList()) != rank(a) + rank(b);
            })
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"3,1", "4,1", "5,1", "5,2", "7,3", "9,4"})
  void noTPeersCanTellTwoInputsWithTheSameProductApart(int m, int t) {
    assertThat(coalitionsThatTellApart(m, t, t, true)).isEmpty();
  }

  @Test
  void anyTPlusOnePeersCan() {
    assertThat(coalitionsThatTellApart(5, 2, 3, true)).hasSize(10);
  }

  @Test
  void aProductOpenedWithoutDegreeReductionIsCaught() {
    assertThat(coalitionsThatTellApart(3, 1, 1, false)).hasSize(3);
  }
}
