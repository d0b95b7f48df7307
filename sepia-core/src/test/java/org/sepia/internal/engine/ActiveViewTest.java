package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.internal.Uniformity.assertUniform;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.hash.HashCode;
import com.google.common.math.IntMath;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.circuit.Products;
import org.sepia.internal.circuit.Randomness;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.CommitteeGroups;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.sharing.Shamir;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;

/**
 * What t members of an active committee know together: their shares, every frame that they get, and
 * the key streams of all their groups and pairs. Everything in these steps is linear in that and in
 * the hidden values, so a leak is a linear equation between the two.
 */
class ActiveViewTest {
  private static final Field FIELD = Field.holding(1L << 60);
  private static final Kernels KERNELS = new Kernels(FIELD);

  /** One block, so that sample i of a step draws element i of each stream. */
  private static final int SAMPLES = 100;

  /** Everything that each member has seen of one step, as one value for each sample. */
  private static final class Views {
    final int threshold;
    final int size;
    final ListMultimap<Integer, long[]> seen =
        Multimaps.synchronizedListMultimap(ArrayListMultimap.create());
    private final byte[][][] nonces;

    Views(int threshold) {
      this.threshold = threshold;
      size = 3 * threshold + 1;
      nonces = new byte[size][size][];
    }

    /** Each member's shares of fresh secrets, and the secrets themselves last. */
    long[][] share() {
      long[][] shares = new long[size + 1][SAMPLES];
      shares[size] = KeyStream.fresh().elements(FIELD, SAMPLES);
      byte[][] packed = new byte[size][SAMPLES * FIELD.bytes()];
      Shamir.share(FIELD, shares[size], threshold, packed, 0);
      for (int member = 0; member < size; member++) {
        assertThat(KERNELS.unpack(packed[member], 0, shares[member], 0, SAMPLES)).isTrue();
        seen.put(member, shares[member]);
      }
      return shares;
    }

    /** Runs a step, and returns each member's output. */
    long[][] run(BiFunction<Lane, Integer, long[]> step) {
      return Attack.network(threshold, this::overhear)
          .run(
              session -> {
                int self = session.committee().self();
                long[] output = session.run(() -> step.apply(session.lane(), self));
                seen.put(self, output);
                noteStreams(session, self);
                return output;
              })
          .values()
          .toArray(long[][]::new);
    }

    private List<byte[]> overhear(int from, int to, byte[] frame) {
      Header header = Header.read(frame);
      if (header.kind() == Header.Kind.HELLO) {
        nonces[from][to] =
            Arrays.copyOfRange(frame, Header.BYTES, Header.BYTES + PairKeys.NONCE_BYTES);
      }
      for (int at = Header.BYTES;
          header.modulus() > 0 && at < frame.length;
          at += SAMPLES * FIELD.bytes()) {
        long[] values = new long[SAMPLES];
        assertThat(KERNELS.unpack(frame, at, values, 0, SAMPLES)).isTrue();
        seen.put(to, values);
      }
      return List.of(frame);
    }

    private void noteStreams(Session session, int self) {
      byte[] context = PairKeys.bind(new byte[0], session.committee());
      HashCode root = HashCode.fromBytes(context);
      for (int group : session.groupKeys().groups().own()) {
        seen.put(
            self,
            session.groupKeys().stream(root, group, GroupKeys.Use.TERMS).elements(FIELD, SAMPLES));
      }
      byte[][] received = Arrays.stream(nonces).map(from -> from[self]).toArray(byte[][]::new);
      PairKeys keys = new PairKeys(session.committee(), context, nonces[self], received);
      for (int other : session.committee().others()) {
        KeyStream stream = keys.stream(root, Math.min(self, other), Math.max(self, other));
        seen.put(self, stream.elements(FIELD, SAMPLES));
        seen.put(self, stream.elements(FIELD, SAMPLES)); // a check at t = 1 draws for two groups
      }
    }

    /** For each coalition of a size, in how many dimensions the values are hidden from it. */
    Set<Integer> hidden(int members, long[]... values) {
      Set<Integer> dimensions = new HashSet<>();
      for (int[] coalition : CommitteeGroups.subsets(size, members)) {
        List<long[]> view = new ArrayList<>();
        Arrays.stream(coalition).forEach(member -> view.addAll(seen.get(member)));
        int before = ViewTest.rank(KERNELS, view);
        view.addAll(List.of(values));
        dimensions.add(ViewTest.rank(KERNELS, view) - before);
      }
      return dimensions;
    }
  }

  /** With a mask from one group's key, a cheat in that group would read every product. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void noTMembersKnowAllTheMasksOfAProduct(int t) {
    Views views = new Views(t);
    long[][] a = views.share();
    long[][] b = views.share();
    long[][] products = new long[a.length][];
    Arrays.setAll(products, m -> KERNELS.multiply(a[m], b[m], new long[SAMPLES]));
    IntStream.range(0, views.size).forEach(member -> views.seen.put(member, products[member]));
    views.run(
        (lane, self) -> {
          long[] shares = new long[SAMPLES];
          lane.multiply(FIELD, List.of(Products.row(KERNELS, a[self], b[self], shares)));
          return shares;
        });
    // The local products lie on a polynomial of degree 2t, of which they have t points.
    assertThat(views.hidden(t, products)).containsExactly(t + 1);
    assertThat(views.hidden(t + 1, products[views.size])).containsExactly(0);
  }

  @ParameterizedTest
  @CsvSource({"1,0", "1,3", "2,7"})
  void noTMembersKnowAllTheMasksOfAShufflesTurn(int t, int group) {
    Views views = new Views(t);
    long[][] x = views.share();
    views.run(
        (lane, self) -> {
          long[] shares = new long[SAMPLES];
          lane.active().reshare(KERNELS, group, List.of(new Row(Row.copying(x[self]), shares)));
          return shares;
        });
    assertThat(views.hidden(t, x[views.size])).containsExactly(1);
  }

  /** Such as the mask of an input's folds. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void noTMembersKnowARandomSecret(int t) {
    Views views = new Views(t);
    long[][] shares = views.run((lane, self) -> Randomness.elements(lane, FIELD, SAMPLES));
    assertThat(views.hidden(t, shares)).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aRepairShowsItsReceiverNoMoreThanItsOwnShares(int t) {
    Views views = new Views(t);
    long[][] x = views.share();
    long[][] repaired =
        views.run(
            (lane, self) -> {
              long[] shares = new long[SAMPLES];
              lane.repair(
                  KERNELS,
                  IntStream.rangeClosed(1, t + 1).toArray(),
                  0,
                  List.of(new Row(Row.copying(x[self]), shares)));
              return shares;
            });
    assertThat(repaired[0]).isEqualTo(x[0]);
    assertThat(views.hidden(t, x[views.size])).containsExactly(1);
  }

  @Test
  void aCheckShowsNoMembersPart() {
    Views views = new Views(1);
    long[][] x = views.share();
    views.run(
        (lane, self) -> {
          CommitteeGroups groups = lane.active().groups();
          long[][] parts = new long[groups.own().length][];
          for (int g = 0; g < parts.length; g++) {
            // Any three shares of degree 1 have one relation, whose terms add up to 0.
            int[] members = groups.members().get(groups.own()[g]);
            long weight =
                self == members[0]
                    ? FIELD.modulus() - 1
                    : lane.session()
                        .committee()
                        .weight(KERNELS, Arrays.copyOfRange(members, 1, 3), members[0] + 1);
            parts[g] = KERNELS.terms(x[self], weight);
          }
          ZeroCheck.start(lane, new Claims.Parts(KERNELS, Longs.concat(parts))).finish();
          return x[self];
        });
    assertThat(views.hidden(1, x[views.size])).containsExactly(1);
  }

  /** So one turn is hidden from any t members. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void everyGroupHasATurnAndEveryOrderIsEquallyLikely(int t) {
    long[] rows = LongStream.range(0, 900).map(i -> i % 3).toArray();
    Attack<long[]> shuffle = Attack.on(t, engine -> engine.words(2, rows).shuffle(3).open());
    assertUniform(6, Lists.partition(Longs.asList(shuffle.expected), 3).stream());
    Map<Integer, Set<Integer>> involved = new HashMap<>();
    for (FrameLog.Entry frame : shuffle.frames(Header.Kind.RESHARE)) {
      involved
          .computeIfAbsent(frame.place().step(), unused -> new HashSet<>())
          .addAll(List.of(frame.sender(), frame.receiver()));
    }
    assertThat(Set.copyOf(involved.values()))
        .hasSize(IntMath.binomial(3 * t + 1, t))
        .allMatch(group -> group.size() == 2 * t + 1);
  }

  @Test
  void noTwoLanesOrSessionsDrawTheSameTerms() {
    Function<Engine, List<Long>> draws =
        engine -> {
          Supplier<Long> draw = () -> engine.random(FIELD, 1).open()[0];
          return Stream.of(
                  List.of(draw.get()), engine.together(draw, draw), engine.together(draw, draw))
              .flatMap(List::stream)
              .toList();
        };
    assertThat(Iterables.concat(Attack.on(1, draws).expected, Attack.on(1, draws).expected))
        .hasSize(10)
        .doesNotHaveDuplicates();
  }
}
