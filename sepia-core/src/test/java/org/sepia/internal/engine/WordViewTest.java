package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.bits.Circuit;
import org.sepia.internal.bits.SharedGates;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Packing;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WordColumns;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Column;

/**
 * As {@link ViewTest}, for shares of bits: what any t privacy peers see of an input peer's shares,
 * an AND and its opening must satisfy the same equations over GF(2) for two inputs with the same
 * result.
 */
class WordViewTest {
  private static final int SAMPLES = 2048;

  /** One plane of something that some members saw, with a bit for each sample. */
  private record Seen(Set<Integer> by, BigInteger samples) {}

  private static List<Seen> planes(Set<Integer> by, long[] words, int k) {
    return IntStream.range(0, k)
        .mapToObj(
            plane -> {
              ByteBuffer bytes = ByteBuffer.allocate(SAMPLES / 8);
              IntStream.range(0, SAMPLES / 64)
                  .forEach(word -> bytes.putLong(words[word * k + plane]));
              byte[] all = new byte[SAMPLES / 8];
              bytes.flip().get(all);
              return new Seen(by, new BigInteger(1, all));
            })
        .toList();
  }

  /** Each privacy peer's bits of a column in which every value is the same. */
  private static List<long[][]> share(int m, int t, int length, long value) {
    WordColumns column = new WordColumns(List.of(Column.words(length, value | 1)), m, t);
    byte[][] submissions = new byte[m][(int) column.size(m)];
    column.share(List.of(LongStream.generate(() -> value).limit(length).toArray()), submissions, 0);
    return IntStream.range(0, m)
        .mapToObj(
            peer ->
                column.read(List.of(StoredShares.of(submissions[peer])), peer + 1, 0, 0, length))
        .toList();
  }

  private static List<Seen> observe(int m, int t, long second, boolean reduce) {
    BinaryField field = BinaryField.serving(m);
    int k = field.stride();
    Map<String, List<Seen>> seen = new ConcurrentSkipListMap<>();
    MemoryNetwork.Tap tap =
        (from, to, frame) -> {
          if (Header.read(frame).modulus() != 0 && frame.length > Header.BYTES) {
            long[] words = new long[(frame.length - Header.BYTES) / Long.BYTES];
            field.unpack(frame, Header.BYTES, words, 0, words.length);
            seen.put(
                Header.read(frame).step() + ":" + from + ">" + to,
                planes(Set.of(from, to), words, words.length * 64 / SAMPLES));
          }
        };
    List<long[][]> x = share(m, t, SAMPLES, 0);
    List<long[][]> y = share(m, t, SAMPLES, second);
    new MemoryNetwork(IntStream.rangeClosed(1, m).toArray(), t, Duration.ofMinutes(1), tap)
        .run(
            session ->
                session.run(
                    () -> {
                      int self = session.committee().self();
                      SharedGates gates = new SharedGates(session, m);
                      long[][] product = new long[1][x.get(self)[0].length];
                      if (reduce) {
                        product = new Circuit(gates, SAMPLES).and(x.get(self), y.get(self));
                      } else {
                        field.scaledProducts(
                            x.get(self)[0], 0, y.get(self)[0], 0, product[0], product[0].length);
                      }
                      seen.put("x" + self, planes(Set.of(self), x.get(self)[0], k));
                      seen.put("y" + self, planes(Set.of(self), y.get(self)[0], k));
                      seen.put("z" + self, planes(Set.of(self), product[0], k));
                      return gates.open(product, SAMPLES);
                    }));
    return seen.values().stream().flatMap(List::stream).toList();
  }

  /** 1, the coalition's variables, and if there are few enough their products. */
  private static List<BigInteger> monomials(List<Seen> all, Set<Integer> coalition) {
    List<BigInteger> view =
        all.stream()
            .filter(seen -> !Collections.disjoint(seen.by(), coalition))
            .map(Seen::samples)
            .toList();
    List<BigInteger> terms = new ArrayList<>(view);
    terms.add(BigInteger.ONE.shiftLeft(SAMPLES).subtract(BigInteger.ONE));
    for (int i = 0; view.size() <= 30 && i < view.size(); i++) {
      view.subList(0, i).stream().map(view.get(i)::and).forEach(terms::add);
    }
    return terms;
  }

  private static int rank(List<BigInteger> rows) {
    Map<Integer, BigInteger> pivots = new HashMap<>();
    for (BigInteger row : rows) {
      while (row.signum() != 0 && pivots.putIfAbsent(row.bitLength(), row) != null) {
        row = row.xor(pivots.get(row.bitLength()));
      }
    }
    return pivots.size();
  }

  private static long coalitionsThatTellApart(int m, int t, int size, boolean reduce) {
    List<Seen> one = observe(m, t, 0, reduce);
    List<Seen> other = observe(m, t, 1, reduce);
    return Sets.combinations(IntStream.range(0, m).boxed().collect(Collectors.toSet()), size)
        .stream()
        .filter(
            coalition -> {
              List<BigInteger> a = monomials(one, coalition);
              List<BigInteger> b = monomials(other, coalition);
              return 2
                      * rank(
                          Streams.zip(
                                  a.stream(),
                                  b.stream(),
                                  (high, low) -> high.shiftLeft(SAMPLES).or(low))
                              .toList())
                  != rank(a) + rank(b);
            })
        .count();
  }

  @ParameterizedTest
  @CsvSource({"3,1", "4,1", "5,2", "8,3", "9,4"})
  void noTPeersCanTellTwoInputsWithTheSameProductApart(int m, int t) {
    assertThat(coalitionsThatTellApart(m, t, t, true)).isZero();
  }

  @Test
  void anyTPlusOnePeersCan() {
    assertThat(coalitionsThatTellApart(4, 1, 2, true)).isEqualTo(6);
  }

  @Test
  void aProductOpenedWithoutDegreeReductionIsCaught() {
    assertThat(coalitionsThatTellApart(3, 1, 1, false)).isEqualTo(3);
  }

  @Test
  void noWordOfASharingRepeatsInItOrInTheNext() {
    for (int peer : new int[] {0, 2}) {
      long[] words =
          Stream.generate(() -> share(3, 1, 40_000, 5).get(peer))
              .limit(2)
              .flatMap(Arrays::stream)
              .flatMapToLong(Arrays::stream)
              .toArray();
      assertThat(Arrays.stream(words).distinct().count()).isEqualTo(words.length);
    }
  }

  /** An AND of zeros sends nothing but key stream. */
  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  void noKeyStreamIsUsedTwiceAcrossChunksLanesOrSessions(int m) {
    Queue<Long> sent = new ConcurrentLinkedQueue<>();
    MemoryNetwork network =
        new MemoryNetwork(
            IntStream.rangeClosed(1, m).toArray(),
            1,
            Duration.ofMinutes(1),
            (from, to, frame) -> {
              boolean counted =
                  Header.read(frame).kind() == Header.Kind.MULTIPLY && to == (from + 2) % m;
              for (int at = Header.BYTES; counted && at < frame.length; at += 2 * Long.BYTES) {
                sent.add(Packing.word(frame, at));
              }
            });
    for (int attempt = 0; attempt < 2; attempt++) {
      network.run(
          session ->
              session.run(
                  () -> {
                    SharedBackend engine = new SharedBackend(session);
                    Supplier<SecretWords> and =
                        () ->
                            engine
                                .wrap(new long[1][20_000], 640_000, 0)
                                .and(engine.wrap(new long[1][20_000], 640_000, 1));
                    return engine.together(and, and).size();
                  }));
    }
    assertThat(Set.copyOf(sent).size()).isEqualTo(sent.size()).isGreaterThanOrEqualTo(60_000);
  }

  /** A slice of a vector leaves its neighbours in the last word, which must not travel. */
  @Test
  void anOpeningSendsNothingBeyondItsElements() {
    List<long[][]> x = share(3, 1, 64, 1);
    Queue<Long> sent = new ConcurrentLinkedQueue<>();
    new MemoryNetwork(
            new int[] {1, 2, 3},
            1,
            Duration.ofMinutes(1),
            (from, to, frame) -> {
              for (int at = Header.BYTES;
                  Header.read(frame).kind() == Header.Kind.OPEN && at < frame.length;
                  at += Long.BYTES) {
                sent.add(Packing.word(frame, at));
              }
            })
        .run(
            session ->
                session.run(
                    () -> new SharedGates(session, 3).open(x.get(session.committee().self()), 5)));
    assertThat(sent).hasSize(6).allMatch(word -> word >>> 5 == 0);
  }

  /** The last of four or eight privacy peers has its point at infinity. */
  @ParameterizedTest
  @CsvSource({"4,1,1 3 4", "4,1,1 2 3", "5,1,1 2 3", "8,2,2 4 5 7 8"})
  void anyQuorumComputesOnTheSharesThatItHolds(int m, int t, String quorum) {
    List<long[][]> x = share(m, t, 70, 5);
    int[] points = Splitter.on(' ').splitToStream(quorum).mapToInt(Integer::parseInt).toArray();
    List<long[]> values =
        new MemoryNetwork(points, t, Duration.ofMinutes(1), (from, to, frame) -> {})
            .run(
                session ->
                    session.run(
                        () -> {
                          SharedBackend engine = new SharedBackend(session, m, 2);
                          SecretWords words =
                              engine.wrap(x.get(points[session.committee().self()] - 1), 70, 0);
                          return words
                              .not()
                              .plus(engine.words(4, 9))
                              .sort(4, 70)
                              .toField(Field.of(257))
                              .open();
                        }))
            .values();
    assertThat(values).allSatisfy(opened -> assertThat(opened).hasSize(70).containsOnly(11));
  }
}
