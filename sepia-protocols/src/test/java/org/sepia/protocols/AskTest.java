package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.Pad;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Result;
import org.sepia.testing.Cluster;

class AskTest {
  private static final KeyFormat IPV4 = new KeyFormat(Set.of(Key.Kind.IPV4), 32);

  private static Input keys(IntStream addresses) {
    return Input.events(
        addresses.distinct().mapToObj(Key::ipv4).collect(Collectors.toMap(key -> key, key -> 1L)));
  }

  private static Map<String, Input> named(List<Input> inputs) {
    Map<String, Input> named = new TreeMap<>();
    inputs.forEach(input -> named.put("input-" + (named.size() + 1), input));
    return named;
  }

  private static List<Ask.Answer> inTheClear(Job job, List<Input> inputs) {
    List<Ask.Answer> answers = new ArrayList<>();
    for (Key key : inputs.get(0).events().keySet()) {
      List<String> reporters =
          IntStream.range(1, inputs.size())
              .filter(peer -> inputs.get(peer).events().containsKey(key))
              .mapToObj(peer -> "input-" + (peer + 1))
              .toList();
      if (reporters.size() >= job.get(Ask.MIN_PEERS)) {
        answers.add(
            new Ask.Answer(key, reporters.size(), job.isSet(Ask.REPORTERS) ? reporters : null));
      }
    }
    return answers;
  }

  private static void check(Cluster cluster, Job job, List<Input> inputs) {
    Map<String, Result<Ask.Answers>> results = cluster.results(new Ask(), job, named(inputs));
    assertThat(new HashSet<>(results.get("input-1").value().answers()))
        .isEqualTo(new HashSet<>(inTheClear(job, inputs)))
        .hasSize(results.get("input-1").value().answers().size());
    assertThat(results.get("input-2").value().answers()).isEmpty();
  }

  @Property(tries = 40, seed = "17")
  void theAnswerIsTheCleartexts(@ForAll long seed) {
    Random random = new Random(seed);
    int peers = 2 + random.nextInt(5);
    int maxEvents = 1 + random.nextInt(70);
    int maxKeys = 1 + random.nextInt(maxEvents);
    boolean text = random.nextInt(4) == 0;
    List<Input> inputs = new ArrayList<>();
    for (int peer = 0; peer < peers; peer++) {
      Map<Key, Long> events = new HashMap<>();
      random
          .ints(random.nextInt(1 + (peer == 0 ? maxKeys : maxEvents)), 0, maxEvents + 1)
          .forEach(
              n ->
                  events.put(
                      text ? Key.parse("a-long-name-" + n + ".example.org") : Key.ipv4(n), n % 3L));
      inputs.add(Input.events(events));
    }
    Job job =
        Job.of(
                peers + random.nextInt(2),
                Bounds.events(
                    maxEvents, 9, text ? new KeyFormat(Set.of(Key.Kind.TEXT), 256) : IPV4))
            .withMinInputs(2)
            .with(Ask.MAX_KEYS, maxKeys)
            .with(Ask.MIN_PEERS, 1 + random.nextInt(peers - 1))
            .with(Ask.REPORTERS, random.nextInt(2));
    check(Cluster.of(3 + random.nextInt(3)), job, inputs);
    check(Cluster.cleartext(), job, inputs);
  }

  private static final Job BUCKETED =
      Job.of(3, Bounds.events(4200, 1, IPV4)).with(Ask.MAX_KEYS, 100).with(Ask.REPORTERS, 1);
  private static final Input EVEN = keys(IntStream.range(0, 4200).map(n -> 2 * n));
  private static final Input THIRDS = keys(IntStream.range(0, 3000).map(n -> 3 * n));

  @Test
  void aFullQuestionIsAnsweredAcrossBuckets() {
    check(Cluster.of(3), BUCKETED, List.of(keys(IntStream.range(0, 100)), EVEN, THIRDS));
  }

  @ParameterizedTest
  @ValueSource(ints = {101, 4200})
  void anAskerThatFillsMoreSlotsLearnsOfNoMoreKeysAndIsToldSo(int keys) {
    Layout layout = new Layout(new Ask(), BUCKETED);
    assertThat(layout.protocol().privateOutputs(BUCKETED).get(0).length()).isEqualTo(100 + 1);
    Map<String, Input> inputs = named(List.of(keys(IntStream.range(0, keys)), EVEN, THIRDS));
    assertThatThrownBy(() -> Cluster.of(3).results(new Ask(), BUCKETED, inputs))
        .hasMessage("The question has more than the job's 100 keys.");
  }

  /** The slots of a small job, whose codes are a key below a bit that says that there is one. */
  private static Outcome withCodes(Job job, Pad pad, long[]... codes) {
    Layout layout = new Layout(new Ask(), job);
    List<List<byte[]>> submissions = new ArrayList<>();
    for (long[] own : codes) {
      submissions.add(
          layout.share(layout.withProofs(List.of(own)), submissions.isEmpty() ? pad : Pad.fresh()));
    }
    return Windows.run(layout, submissions, (from, to, frame) -> {});
  }

  private static final Job SMALL =
      Job.of(4, Bounds.events(2, 1, new KeyFormat(Set.of(Key.Kind.INTEGER), 4)))
          .withClipping(false)
          .with(Ask.MIN_PEERS, 2);

  @Test
  void anAskerOrAHistoryThatRepeatsAKeyIsLeftOut() {
    long[] twice = {16 + 5, 16 + 5};
    long[] once = {0, 16 + 5};
    long[] none = {0, 0};
    assertThat(withCodes(SMALL, Pad.fresh(), twice, once, none, none).disqualified())
        .containsOnlyKeys("input-1");
    assertThat(withCodes(SMALL, Pad.fresh(), once, twice, none, none).disqualified())
        .containsOnlyKeys("input-2");
  }

  /** The merge relies on the order of the events alone. */
  @Property(tries = 15, seed = "18")
  void paddingInAnyOrderChangesNoAnswer(@ForAll long seed) {
    Random random = new Random(seed);
    int slots = 1 + random.nextInt(16);
    Job job =
        Job.of(3, Bounds.events(slots, 1, new KeyFormat(Set.of(Key.Kind.INTEGER), 4)))
            .withClipping(false);
    long[][] codes = new long[3][];
    List<Input> inputs = new ArrayList<>();
    for (int peer = 0; peer < codes.length; peer++) {
      long[] keys = random.longs(random.nextInt(slots + 1), 0, 16).distinct().sorted().toArray();
      codes[peer] =
          LongStream.concat(
                  random.longs(slots - keys.length, 0, 16),
                  LongStream.of(keys).map(key -> 16 + key))
              .toArray();
      inputs.add(
          Input.events(Maps.toMap(LongStream.of(keys).mapToObj(Key::of).toList(), key -> 1L)));
    }
    Pad pad = Pad.fresh();
    assertThat(
            withCodes(job, pad, codes)
                .readAs("input-1", pad, new Ask(), job, Cost.NONE)
                .orElseThrow()
                .value()
                .answers())
        .containsExactlyInAnyOrderElementsOf(inTheClear(job, inputs));
  }

  @Test
  void paddingThatHoldsAKeyNeitherAsksNorAnswers() {
    Pad pad = Pad.fresh();
    Outcome outcome =
        withCodes(
            SMALL,
            pad,
            new long[] {7, 16 + 5},
            new long[] {5, 16 + 7},
            new long[] {7, 16 + 5},
            new long[] {7, 16 + 7});
    assertThat(outcome.disqualified()).isEmpty();
    assertThat(
            outcome
                .readAs("input-1", pad, new Ask(), SMALL, Cost.NONE)
                .orElseThrow()
                .value()
                .answers())
        .isEmpty();
  }
}
