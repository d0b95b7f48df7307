package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.protocols.Cleartext.events;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.testing.Cheats;
import org.sepia.testing.Cluster;

/**
 * Every built-in protocol among privacy peers of which t cheat. {@code -Dsepia.cheats=N} makes N
 * runs of each at each threshold, in place of a few.
 */
class CheatingPrivacyPeerTest {
  private static final int RUNS = Integer.getInteger("sepia.cheats", 0);

  /** One for each protocol. The rest, and most runs at t = 2, are left to the long variant. */
  private static final int QUICK_CASES = 10;

  private static final List<Input> VECTORS =
      List.of(Input.vector(9, 0, 3), Input.vector(2, 0, 3), Input.vector(0, 0, 7));
  private static final List<Input> EVENTS =
      List.of(events(5, 9, 6, 2), events(5, 1, 7, 4), events(5, 2, 6, 1));

  /** A protocol, with options that reach its further steps. */
  private record Case(Protocol<?> protocol, Job job, List<Input> inputs) {
    @Override
    public String toString() {
      return protocol.name();
    }
  }

  private static List<Case> cases() {
    Job vectors = Cleartext.job(VECTORS);
    Job events = Cleartext.job(EVENTS);
    Job correlation =
        events.with(Correlate.MIN_PEERS, 2).with(Correlate.WEIGHTS, 1).with(Correlate.REPORTERS, 1);
    return List.of(
        new Case(new Sum(), vectors, VECTORS),
        new Case(new Correlate(), correlation.with(Correlate.SORTED, 1), EVENTS),
        new Case(new Entropy(), vectors.with(Entropy.Q, 20), VECTORS),
        new Case(new Distinct(), vectors, VECTORS),
        new Case(new TopK(), events.with(TopK.K, 2), EVENTS),
        new Case(new SetOperation.Intersection(), events, EVENTS),
        new Case(new SetOperation.Union(), events, EVENTS),
        new Case(new Quantile(), vectors, VECTORS),
        new Case(new Rank(), vectors, VECTORS),
        new Case(new Ask(), events.with(Ask.MAX_KEYS, 2).with(Ask.REPORTERS, 1), EVENTS),
        new Case(new Correlate(), correlation.with(Correlate.PAIRWISE, 1), EVENTS),
        new Case(
            new Ask(),
            Job.of(
                    3,
                    Bounds.events(
                        2,
                        9,
                        new KeyFormat(Set.of(Key.Kind.INTEGER), SortedGrouping.MAX_SHORT_BITS + 1)))
                .with(Ask.MAX_KEYS, 2),
            EVENTS),
        new Case(new Entropy(), vectors.with(Entropy.Q, 1), VECTORS));
  }

  static Stream<Arguments> runs() {
    List<Case> cases = cases();
    return IntStream.range(0, cases.size())
        .boxed()
        .flatMap(
            i ->
                Stream.of(1, 2)
                    .filter(t -> RUNS > 0 || i == 0 || (t == 1 && i < QUICK_CASES))
                    .map(t -> Arguments.of(cases.get(i), t, i)));
  }

  @Test
  void everyBuiltInProtocolHasACase() {
    Set<Class<?>> covered =
        cases().stream().map(each -> each.protocol().getClass()).collect(Collectors.toSet());
    List<Class<?>> builtIn = new ArrayList<>();
    for (Protocol<?> protocol : ServiceLoader.load(Protocol.class)) {
      builtIn.add(protocol.getClass());
    }
    builtIn.removeIf(type -> !type.getPackage().equals(Sum.class.getPackage()));
    assertThat(covered).containsExactlyInAnyOrderElementsOf(builtIn);
  }

  @ParameterizedTest
  @MethodSource("runs")
  void aJobIsRightOrFails(Case each, int threshold, int number) {
    Map<String, Input> named =
        Maps.uniqueIndex(each.inputs(), input -> "peer-" + each.inputs().indexOf(input));
    assertThat(values(Cluster.active(threshold), each, named))
        .isEqualTo(values(Cluster.cleartext(threshold), each, named));
    // The cases' seeds follow each other, so that the few differ in manner and kind of step.
    int runs = RUNS > 0 ? RUNS : 6;
    Cheats.Tally tally =
        Cheats.against(threshold, each.protocol(), each.job(), each.inputs())
            .run((long) number * runs, runs);
    assertThat(tally.right()).isLessThan(runs);
    if (RUNS > 0) {
      System.out.printf("%s at t = %d: %s%n", each, threshold, tally);
      assertThat(tally.alarms()).isPositive();
      assertThat(tally.steps())
          .contains(
              "hello",
              "group_keys",
              "multiply",
              "compare",
              "check",
              "agree",
              "open",
              "broadcast",
              "repair",
              "fork");
    }
  }

  private static List<?> values(Cluster cluster, Case each, Map<String, Input> inputs) {
    return cluster.results(each.protocol(), each.job(), inputs).values().stream()
        .map(Result::value)
        .toList();
  }

  /** With random ties, a cheat that dropped its link at the end would see other keys each time. */
  @ParameterizedTest
  @ValueSource(ints = {12, 2048})
  void aRetryBreaksTiesAsTheFirstAttemptDid(int maxEvents) {
    Map<Key, Long> tied = new TreeMap<>();
    IntStream.range(0, 12)
        .forEach(
            i -> tied.put(Key.parse("a-key-that-is-longer-than-192-bits-" + (char) ('a' + i)), 1L));
    List<Input> inputs = List.of(Input.events(tied), events());
    Job job =
        Job.of(2, Bounds.events(maxEvents, 1, KeyFormat.fitting(tied.keySet())))
            .withPrivacyPeers(4)
            .withActiveSecurity(true)
            .with(TopK.K, 6);
    assertThat(Cluster.cleartext().run(new TopK(), job, inputs).value().items())
        .extracting(TopK.Item::key)
        .containsExactlyElementsOf(Iterables.limit(tied.keySet(), 6));
  }
}
