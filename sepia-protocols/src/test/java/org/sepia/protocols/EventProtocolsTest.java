package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.protocols.Cleartext.events;

import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Option;
import org.sepia.protocol.Result;
import org.sepia.protocols.Correlate.Event;
import org.sepia.protocols.SetOperation.Members;
import org.sepia.testing.Cluster;

@PropertyDefaults(tries = 25, edgeCases = EdgeCasesMode.NONE)
class EventProtocolsTest {
  private static List<Cluster> clusters(SplittableRandom random) {
    return List.of(Cluster.cleartext(), Cluster.of(3 + random.nextInt(3)));
  }

  /** In either format: the first works in prime fields, and the second on words. */
  private static Job job(List<Input> inputs, SplittableRandom random) {
    return Cleartext.job(inputs).withFormat(1 + random.nextInt(2));
  }

  private static Job job(List<Input> inputs) {
    return Cleartext.job(inputs);
  }

  private static Job revealing(Job job, long minPeers, long minWeight) {
    return job.with(Correlate.MIN_PEERS, minPeers)
        .with(Correlate.MIN_WEIGHT, minWeight)
        .with(Correlate.WEIGHTS, 1)
        .with(Correlate.REPORTERS, 1);
  }

  @Property(seed = "1")
  void bothMethodsOfCorrelationEqualTheCleartext(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Input> inputs = Cleartext.generate(random, Cleartext.pool(random));
    List<Event> totals = Cleartext.totals(inputs);
    int minPeers = 1 + random.nextInt(Math.min(3, inputs.size()));
    long minWeight =
        totals.isEmpty()
            ? 0
            : totals.get(random.nextInt(totals.size())).weight() + random.nextInt(2);
    Job job =
        revealing(job(inputs, random), minPeers, minWeight).withVerification(random.nextBoolean());
    for (Cluster cluster : clusters(random)) {
      for (Option method : List.of(Correlate.PAIRWISE, Correlate.SORTED)) {
        Result<Correlate.Revealed> result =
            cluster.run(new Correlate(), job.with(method, 1), inputs);
        assertThat(result.disqualified()).isEmpty();
        assertThat(result.value().events())
            .containsExactlyInAnyOrderElementsOf(Cleartext.correlate(inputs, minPeers, minWeight))
            .isSortedAccordingTo(Comparator.comparing(Event::weight).reversed());
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"3,1", "4,1", "5,1", "5,2", "7,3", "9,4"})
  void thresholdsMetExactlyRevealAndThoseMissedByOneDoNot(int privacyPeers, int threshold) {
    List<Input> inputs =
        List.of(
            events(0, 4, 255, 10, 7, 4, 9, 100),
            events(),
            events(0, 6, 255, 0, 7, 5),
            events(255, 0));
    for (Option method : List.of(Correlate.PAIRWISE, Correlate.SORTED)) {
      Job job = revealing(job(inputs), 2, 10).with(method, 1);
      assertThat(
              Cluster.of(privacyPeers, threshold)
                  .run(new Correlate(), job, inputs)
                  .value()
                  .events())
          .containsExactly(
              new Event(Key.of(255), 3, 10L, List.of("input-1", "input-3", "input-4")),
              new Event(Key.of(0), 2, 10L, List.of("input-1", "input-3")));
    }
  }

  @Test
  void paddingNeverMatchesEvenAtTheLowestThresholds() {
    List<Input> inputs = List.of(events(), events(), events());
    Job job = Job.of(3, Bounds.events(4, 9, new KeyFormat(Set.of(Key.Kind.IPV4), 32)));
    for (Option method : List.of(Correlate.PAIRWISE, Correlate.SORTED)) {
      assertThat(
              Cluster.of(3)
                  .run(new Correlate(), revealing(job, 1, 0).with(method, 1), inputs)
                  .value()
                  .events())
          .isEmpty();
    }
  }

  @Test
  void byDefaultThreeMustReportAndWeightsAndReportersAreWithheld() {
    List<Input> inputs = List.of(events("a", 1, "b", 9), events("a", 2, "b", 9), events("a", 3));
    assertThat(Cluster.of(3).run(new Correlate(), job(inputs), inputs).value().events())
        .containsExactly(new Event(Key.parse("a"), 3, null, null));
  }

  @Test
  void reportersAreNamedBeyondOneMask() {
    List<Input> inputs =
        IntStream.range(0, 70).mapToObj(peer -> events(peer % 3, 1, 9, peer)).toList();
    for (Option method : List.of(Correlate.PAIRWISE, Correlate.SORTED)) {
      Job job = revealing(job(inputs), 24, 1).with(method, 1);
      assertThat(Cluster.of(3).run(new Correlate(), job, inputs).value().events())
          .hasSize(2)
          .containsExactlyInAnyOrderElementsOf(Cleartext.correlate(inputs, 24, 1));
    }
  }

  @Test
  void anHonestPeerOverTheBoundsIsClippedToItsHeaviestEvents() {
    List<Input> inputs =
        List.of(events(1, 500, 2, 7, 3, 1, "2001:db8::1", 99), events(1, 1, 3, 1), events(2, 1));
    Job job = Job.of(3, Bounds.events(2, 100, new KeyFormat(Set.of(Key.Kind.INTEGER), 8)));
    Result<Correlate.Revealed> result =
        Cluster.of(3).run(new Correlate(), revealing(job, 2, 1), inputs);
    assertThat(result.clipped()).isTrue();
    assertThat(result.disqualified()).isEmpty();
    assertThat(result.value().events()).extracting(Event::weight).containsExactly(101L, 8L);
  }

  @Test
  void theMethodIsChosenFromTheSize() {
    KeyFormat keys = new KeyFormat(Set.of(Key.Kind.INTEGER), 24);
    assertThat(
            FieldEvents.usualGrouping(
                Job.of(25, Bounds.events(30, 9, keys)).withPrivacyPeers(9).withFormat(1)))
        .containsInstanceOf(PairwiseGrouping.class);
    assertThat(
            FieldEvents.usualGrouping(
                Job.of(25, Bounds.events(1000, 9, keys)).withPrivacyPeers(9).withFormat(1)))
        .containsInstanceOf(SortedGrouping.class);
    Job few = Job.of(25, Bounds.events(30, 9, keys));
    assertThat(new Correlate().events(few.withPrivacyPeers(9))).isInstanceOf(WordEvents.class);
    assertThat(new Correlate().events(few.withPrivacyPeers(13))).isInstanceOf(FieldEvents.class);
  }

  @Property(seed = "2")
  void topKEqualsTheCleartext(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Input> inputs = Cleartext.generate(random, Cleartext.pool(random));
    int k = 1 + random.nextInt(8);
    List<TopK.Item> all =
        Cleartext.totals(inputs).stream()
            .map(event -> new TopK.Item(event.key(), event.weight()))
            .sorted(Comparator.comparingLong(TopK.Item::weight).reversed())
            .toList();
    List<TopK.Item> expected = all.subList(0, Math.min(k, all.size()));
    Job job = job(inputs, random).with(TopK.K, k).withVerification(random.nextBoolean());
    for (Cluster cluster : clusters(random)) {
      List<TopK.Item> items = cluster.run(new TopK(), job, inputs).value().items();
      if (job.bounds().keyFormat().bits() <= 192) {
        assertThat(items).isEqualTo(expected);
      } else {
        assertThat(items).doesNotHaveDuplicates().isSubsetOf(all);
        assertThat(Lists.transform(items, TopK.Item::weight))
            .isEqualTo(Lists.transform(expected, TopK.Item::weight));
      }
    }
  }

  /** Key 9 leads. Keys 2, 5 and 7 tie at 6, with one, two and three reporters. */
  private static List<Key> topThreeOfATie(Cluster cluster, int keyBits) {
    List<Input> inputs =
        List.of(
            Input.events(Map.of(Key.of(7), 2L, Key.of(9), 8L, Key.of(1), 5L)),
            Input.events(Map.of(Key.of(7), 2L, Key.of(5), 3L)),
            Input.events(Map.of(Key.of(7), 2L, Key.of(5), 3L, Key.of(2), 6L)));
    Job job = Job.of(3, Bounds.events(3, 8, new KeyFormat(Set.of(Key.Kind.INTEGER), keyBits)));
    List<TopK.Item> items = cluster.run(new TopK(), job.with(TopK.K, 3), inputs).value().items();
    assertThat(items).extracting(TopK.Item::weight).containsExactly(8L, 6L, 6L);
    return Lists.transform(items, TopK.Item::key);
  }

  @Test
  void aTieInTopKGoesToTheLowestKeysWhoeverReportedThem() {
    assertThat(topThreeOfATie(Cluster.of(3), 192)).containsExactly(Key.of(9), Key.of(2), Key.of(5));
  }

  @Test
  void aTieOfLongKeysInTopKGoesToAnyOfThem() {
    List<Key> tied = List.of(Key.of(2), Key.of(5), Key.of(7));
    assertThat(topThreeOfATie(Cluster.of(3), 193).subList(1, 3))
        .doesNotHaveDuplicates()
        .isSubsetOf(tied);
    // One of the three pairs stays away from 60 runs with probability under 10^-10.
    Set<List<Key>> pairs = new HashSet<>();
    for (int run = 0; run < 60 && pairs.size() < 3; run++) {
      pairs.add(List.copyOf(topThreeOfATie(Cluster.cleartext(), 193).subList(1, 3)));
    }
    assertThat(pairs).hasSize(3).allMatch(tied::containsAll);
  }

  @Test
  void aJobWhoseResultMightNotFitIsRefusedBeforeItStarts() {
    Job job =
        Job.of(
            25, Bounds.events(40_000, 1, new KeyFormat(Set.of(Key.Kind.TEXT), 8 * Key.MAX_BYTES)));
    assertThatThrownBy(() -> new SetOperation.Union().columns(job))
        .hasMessageContaining("Lower max-events");
  }

  @Property(seed = "3")
  void setOperationsEqualTheCleartext(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Input> inputs = Cleartext.generate(random, Cleartext.pool(random).subList(0, 4));
    boolean union = random.nextBoolean();
    SetOperation protocol = union ? new SetOperation.Union() : new SetOperation.Intersection();
    List<Key> keys =
        Lists.transform(Cleartext.correlate(inputs, union ? 1 : inputs.size(), 0), Event::key);
    for (Cluster cluster : clusters(random)) {
      assertThat(cluster.run(protocol, job(inputs, random), inputs).value())
          .isEqualTo(new Members(keys.size(), keys));
      assertThat(
              cluster.run(protocol, job(inputs, random).with(SetOperation.SIZE, 1), inputs).value())
          .isEqualTo(new Members(keys.size(), null));
    }
  }
}
