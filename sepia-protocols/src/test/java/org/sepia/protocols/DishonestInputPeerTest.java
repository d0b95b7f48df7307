package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.protocols.Cleartext.events;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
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
            .withFormat(method.equals("sorted") ? 1 : 2)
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
      Job job = Cleartext.job(inputs).withFormat(1).withClipping(false);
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

  /** Four input peers with a few of up to 2,048 addresses each, which make two buckets. */
  private static final List<Input> FEW =
      List.of(
          events("192.0.2.1", 1, "192.0.2.2", 9),
          events("192.0.2.2", 9),
          events("192.0.2.2", 2),
          events());

  private static final Job IN_BUCKETS =
      Job.of(4, Bounds.events(2048, 9, new KeyFormat(Set.of(Key.Kind.IPV4), 32)))
          .withClipping(false);

  static Stream<Arguments> protocolsOnWords() {
    return Stream.of(
        Arguments.of(
            new Correlate(),
            IN_BUCKETS.with(Correlate.MIN_PEERS, 2).with(Correlate.WEIGHTS, 1).withPrivacyPeers(4)),
        Arguments.of(new TopK(), IN_BUCKETS),
        Arguments.of(new SetOperation.Union(), IN_BUCKETS.withPrivacyPeers(5)));
  }

  /** The columns are the codes, whose bit 31 marks an event, and perhaps the weights. */
  @ParameterizedTest
  @MethodSource("protocolsOnWords")
  void eachKindOfCheatInBucketsIsCaught(Protocol<?> protocol, Job job) {
    int capacity = new Buckets(job).capacity();
    long event = 1L << 31;
    BiConsumer<String, Consumer<List<long[]>>> caught =
        (reason, change) -> assertCaught(protocol, job, FEW, reason, altering(events(), change));
    caught.accept(
        RULES, s -> Arrays.fill(s.get(0), capacity - 2, capacity, event + 7)); // a key twice
    caught.accept(
        RULES,
        s -> s.get(0)[capacity] = s.get(0)[2 * capacity - 1] = event); // twice, around padding
    caught.accept(
        RULES,
        s -> { // one more than max-events, all in order
          for (int i = 0; i <= 2048; i++) {
            s.get(0)[capacity * (1 + i % 2) - 1 - i / 2] = event + 5000 - i;
          }
        });
    if (protocol.columns(job).size() > 1) {
      caught.accept(BOUNDS, s -> s.get(1)[2 * capacity - 1] = 10);
    }
    SplittableRandom random = new SplittableRandom(1);
    for (int peer : new int[] {0, job.privacyPeers() - 1}) { // a seed, and a share
      assertCaught(
          protocol,
          job,
          FEW,
          POLYNOMIAL,
          layout -> {
            List<byte[]> shares = layout.share(events());
            shares.get(peer)[random.nextInt(shares.get(peer).length)] ^= 4;
            return shares;
          });
    }
    // A sound sharing of what is no bit.
    assertCaught(
        protocol,
        job.withPrivacyPeers(3),
        FEW,
        "its shares are not of bits",
        layout -> {
          List<byte[]> shares = layout.share(events());
          // The first is fixed by its seed, so add the multiple of (z + 1) that is x at 0: x z + x.
          shares.get(1)[0] ^= 1; // at z = x it is x^2 + x = 1
          shares.get(2)[0] ^= 1; // at z = x + 1 it is x^2 = x + 1
          shares.get(2)[Long.BYTES] ^= 1;
          return shares;
        });
  }

  @Test
  void whatPaddingHoldsCountsForNothingAndARowThatIsNoKeyIsDropped() {
    List<Input> inputs = List.of(events("a", 1), events("a", 2), events("b", 3));
    Job job =
        Job.of(3, Bounds.events(3, 9, new KeyFormat(Set.of(Key.Kind.TEXT), 8)))
            .with(Correlate.MIN_PEERS, 1)
            .with(Correlate.WEIGHTS, 1);
    Layout layout = new Layout(new Correlate(), job);
    List<List<byte[]>> submissions = new ArrayList<>(inputs.stream().map(layout::share).toList());
    submissions.set(
        1,
        altering(
                inputs.get(1),
                s -> {
                  s.get(0)[0] = 'b';
                  s.get(0)[1] = 256 + '7'; // text that spells a number
                  Arrays.fill(s.get(1), 0, 2, 9);
                })
            .apply(layout));
    Result<Correlate.Revealed> result =
        Windows.run(layout, submissions, (from, to, frame) -> {})
            .read(new Correlate(), job, Cost.NONE);
    assertThat(result.disqualified()).isEmpty();
    assertThat(result.value().events())
        .containsExactly(
            new Correlate.Event(Key.parse("a"), 2, 3L, null),
            new Correlate.Event(Key.parse("b"), 1, 3L, null));
    // Top-k has the same columns. A ranking must not look shorter than it is.
    assertThat(
            Windows.run(new Layout(new TopK(), job), submissions, (from, to, frame) -> {})
                .read(new TopK(), job, Cost.NONE)
                .value()
                .items())
        .extracting(item -> item.key().toString())
        .containsExactly("invalid key 0x37", "a", "b");
  }

  /** An input peer alone can raise no alarm, and what is no bit never reaches a product's check. */
  @Test
  void underActiveSecurityItIsNamedAsBefore() {
    List<Input> inputs =
        List.of(events(1, 1, 2, 1), events(1, 1, 2, 1), events(1, 2), events(3, 2));
    Job job =
        Cleartext.job(inputs).withPrivacyPeers(4).withActiveSecurity(true).withClipping(false);
    assertCaught(new TopK(), job, inputs, BOUNDS, altering(inputs.get(1), s -> s.get(1)[1] = 3));
    assertCaught(
        new TopK(), job, inputs, RULES, altering(inputs.get(1), s -> s.get(0)[0] = s.get(0)[1]));
    assertCaught(
        new TopK(),
        job,
        inputs,
        "its shares are not of bits",
        layout -> {
          // Three shares gain x z + x, as above, and the fourth is repaired to match.
          List<byte[]> shares = layout.share(inputs.get(1));
          shares.get(1)[0] ^= 1;
          shares.get(2)[0] ^= 1;
          shares.get(2)[Long.BYTES] ^= 1;
          return shares;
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
