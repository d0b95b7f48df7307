package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.protocols.Cleartext.events;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.ComputationException;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.testing.Cluster;

/** The second of four input peers cheats. It is named and left out; the others get their result. */
class DishonestInputPeerTest {
  private static final String POLYNOMIAL = "its shares do not lie on one polynomial";
  private static final String BOUNDS = "a value is outside the job's bounds";
  private static final String RULES = "its input breaks the protocol's rules";

  private static <R> void assertCaught(
      Protocol<R> protocol,
      Job job,
      List<Input> inputs,
      String reason,
      Function<Layout, List<byte[]>> cheat) {
    Layout layout = new Layout(protocol, job);
    List<List<byte[]>> submissions = new ArrayList<>(inputs.stream().map(layout::share).toList());
    submissions.set(1, cheat.apply(layout));
    Outcome outcome = Windows.run(layout, submissions, (from, to, frame) -> {});
    assertThat(outcome.disqualified()).isEqualTo(Map.of("input-2", reason));
    assertThat(outcome.inputs()).containsExactly("input-1", "input-3", "input-4");
    List<Input> honest = List.of(inputs.get(0), inputs.get(2), inputs.get(3));
    assertThat(
            protocol.read(
                job, List.of("input-1", "input-2", "input-3"), outcome.opened().toArray()))
        .isEqualTo(Cluster.cleartext().run(protocol, job, honest).value());
  }

  /** Changes the values of an honest submission, its proofs among them, before they are shared. */
  private static Function<Layout, List<byte[]>> altering(
      Input input, Consumer<List<long[]>> change) {
    return layout -> {
      List<long[]> sections = layout.encode(input);
      change.accept(sections);
      return layout.share(sections);
    };
  }

  private static List<Input> vectors(int length, long max) {
    SplittableRandom random = new SplittableRandom(length);
    return Stream.generate(
            () -> {
              long[] values = random.longs(length, 0, max + 1).toArray();
              values[0] = max;
              values[1] = 0;
              return Input.vector(values);
            })
        .limit(4)
        .toList();
  }

  @Property(seed = "1", tries = 30)
  void oneShareOffThePolynomialAnywhereIsCaught(
      @ForAll @IntRange(min = 3, max = 7) int m, @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Input> inputs = vectors(20, 50);
    assertCaught(
        List.<Protocol<?>>of(new Sum(), new Entropy(), new Distinct()).get(random.nextInt(3)),
        Cleartext.job(inputs).withPrivacyPeers(m),
        inputs,
        POLYNOMIAL,
        layout -> {
          List<byte[]> shares = layout.share(inputs.get(1));
          byte[] one = shares.get(random.nextInt(m));
          int at = random.nextInt(one.length);
          one[at] = (byte) (one[at] == 0 ? 1 : (one[at] & 0xff) - 1);
          return shares;
        });
  }

  /** Short vectors are proved bit by bit, long ones by lookup. */
  @ParameterizedTest
  @CsvSource({
    "3,1",
    "3,1000",
    "3,4294967295",
    "5000,1000",
    "5000,65535",
    "5000,100000007",
    "5000,4294967295"
  })
  void aValueJustOverTheBoundOrNegativeIsCaught(int length, long max) {
    List<Input> inputs = vectors(length, max);
    Job job = Cleartext.job(inputs).withPrivacyPeers(length == 3 ? 5 : 3);
    long p = new Sum().columns(job).get(0).field().modulus();
    assertCaught(
        new Sum(), job, inputs, BOUNDS, altering(inputs.get(1), s -> s.get(0)[0] = max + 1));
    assertCaught(new Sum(), job, inputs, BOUNDS, altering(inputs.get(1), s -> s.get(0)[1] = p - 1));
  }

  @Test
  void anOversizedDigitIsCaughtEvenThoughTheValueAddsUp() {
    List<Input> inputs = vectors(5000, (1L << 24) - 1);
    Job job = Cleartext.job(inputs).withClipping(false);
    Consumer<List<long[]>> change =
        sections -> {
          long[] witness = sections.get(1);
          long base = witness[0] + 1; // the first value is the largest, so its top digit is too
          witness[0]++;
          sections.get(0)[0] += (1L << 24) / base;
        };
    assertCaught(new Sum(), job, inputs, BOUNDS, altering(inputs.get(1), change));
  }

  @Test
  void aTwoForABitIsCaught() {
    List<Input> inputs = vectors(3000, 1);
    Job job = Cleartext.job(inputs);
    assertCaught(
        new Distinct(), job, inputs, BOUNDS, altering(inputs.get(1), s -> s.get(0)[2999] = 2));
    assertCaught(
        new Distinct(), job, inputs, BOUNDS, altering(inputs.get(1), s -> s.get(1)[0] = 2));
  }

  /** The cheat has one slot of padding, then two events. Sections: present, weight, the key's. */
  @ParameterizedTest
  @CsvSource({
    "pairwise,192.0.2.",
    "sorted,192.0.2.",
    "sorted,2001:db8::",
    "pairwise,a-long-text-key-of-many-limbs-",
    "sorted,a-long-text-key-of-many-limbs-"
  })
  void repeatedKeysHeavyWeightsAndFalsePaddingAreCaught(String method, String k) {
    List<Input> inputs =
        List.of(
            events(k + 1, 1, k + 2, 9, k + 3, 1),
            events(k + 2, 9, k + 3, 1),
            events(k + 2, 2),
            events(k + 4, 1));
    Job job =
        Cleartext.job(inputs)
            .withClipping(false)
            .with(Correlate.MIN_PEERS, 2)
            .with(Correlate.WEIGHTS, 1)
            .with(Correlate.REPORTERS, 1)
            .with(method.equals("sorted") ? Correlate.SORTED : Correlate.PAIRWISE, 1);
    int columns = new Correlate().columns(job).size();
    BiConsumer<String, Consumer<List<long[]>>> caught =
        (reason, change) ->
            assertCaught(
                new Correlate(),
                job,
                inputs,
                reason,
                layout -> {
                  // The proofs are made for the altered columns, as a careful cheat would.
                  List<long[]> values =
                      new ArrayList<>(layout.encode(inputs.get(1)).subList(0, columns));
                  change.accept(values);
                  return layout.share(layout.withProofs(values));
                });
    caught.accept(RULES, s -> s.subList(2, columns).forEach(key -> key[1] = key[2]));
    caught.accept(
        RULES,
        s -> {
          s.subList(0, columns).forEach(column -> column[0] = column[2]);
          s.subList(0, columns).forEach(column -> column[1] = 0);
        });
    caught.accept(RULES, s -> s.get(1)[0] = 5);
    caught.accept(RULES, s -> s.get(2)[0] = 1);
    caught.accept(BOUNDS, s -> s.get(1)[2] = 10);
    caught.accept(BOUNDS, s -> s.get(0)[2] = 2);
  }

  @Test
  void aRepeatedKeyIsCaughtInTopKAndTheSetOperations() {
    List<Input> inputs =
        List.of(events(1, 1), events(1, 1, 2, 1), events(1, 1, 3, 1), events(1, 1));
    for (Protocol<?> protocol :
        List.of(new TopK(), new SetOperation.Union(), new SetOperation.Intersection())) {
      Job job = Cleartext.job(inputs).withClipping(false);
      int columns = protocol.columns(job).size();
      assertCaught(
          protocol,
          job,
          inputs,
          RULES,
          altering(
              inputs.get(1), s -> s.subList(0, columns).forEach(column -> column[1] = column[0])));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 1L << 50})
  void aSketchFullerThanItsEventsCouldMakeItIsCaught(long weight) {
    List<Input> inputs =
        List.of(events(1, weight), events(2, weight), events(3, weight), events(1, 1));
    Job job = Cleartext.job(inputs).withClipping(false);
    Protocol<?> protocol = weight == 1 ? new Distinct() : new Entropy();
    assertCaught(
        protocol,
        job,
        inputs,
        RULES,
        layout -> {
          List<long[]> values = layout.encode(inputs.get(1)).subList(0, 2);
          Arrays.fill(values.get(0), 0, 9, weight);
          return layout.share(layout.withProofs(values));
        });
  }

  @Test
  void minInputsAppliesAgainOnceACheatIsLeftOut() {
    List<Input> inputs = vectors(3, 9);
    Job job = Cleartext.job(inputs).withMinInputs(4);
    assertThatThrownBy(
            () ->
                assertCaught(
                    new Sum(), job, inputs, BOUNDS, altering(inputs.get(1), s -> s.get(0)[0] = 10)))
        .isInstanceOf(ComputationException.class)
        .hasMessage("The job needs 4 input peers, and has 3. Disqualified: input-2.");
  }
}
