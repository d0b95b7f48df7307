package org.sepia.protocols;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Result;
import org.sepia.protocols.Correlate.Event;
import org.sepia.testing.Cluster;

/** Jobs with enough events for several buckets. */
class BucketedEventsTest {
  private static final int EVENTS = 4096;

  /** Three input peers with so many keys each, from a pool of twice as many, and with many ties. */
  private static List<Input> inputs(int events, LongFunction<Key> key) {
    SplittableRandom random = new SplittableRandom(events);
    return Stream.generate(
            () ->
                Input.events(
                    random
                        .longs(0, 2L * events)
                        .distinct()
                        .limit(events)
                        .boxed()
                        .collect(Collectors.toMap(key::apply, k -> random.nextLong(4)))))
        .limit(3)
        .toList();
  }

  private static LongFunction<Key> keys(String kind) {
    return switch (kind) {
      case "ipv4" -> k -> Key.ipv4(0x0a000000 + (int) k);
      case "ipv6" -> k -> Key.ipv6(0x20010db8L << 32 | (k & 3), k >> 2);
      case "text" -> k -> Key.parse("www." + k + ".a-long-name.example");
      default -> Key::of;
    };
  }

  private static Job job(int events, List<Input> inputs) {
    return Job.of(3, Bounds.events(events, 3, Bounds.fitting(inputs).keyFormat()))
        .with(Correlate.MIN_PEERS, 2)
        .with(Correlate.MIN_WEIGHT, 2)
        .with(Correlate.WEIGHTS, 1)
        .with(Correlate.REPORTERS, 1);
  }

  private static void assertCorrelates(Cluster cluster, Job job, List<Input> inputs) {
    assertThat(new Buckets(job).count()).isGreaterThan(1);
    Result<Correlate.Revealed> result = cluster.run(new Correlate(), job, inputs);
    assertThat(result.disqualified()).isEmpty();
    assertThat(result.clipped()).isFalse();
    assertThat(result.value().events().stream().sorted(Comparator.comparing(Event::key)).toList())
        .isEqualTo(Cleartext.correlate(inputs, 2, 2));
  }

  @ParameterizedTest
  @CsvSource({"3,text", "4,ipv6", "5,ipv4", "7,integer", "9,integer"})
  void correlationEqualsTheCleartext(int privacyPeers, String kind) {
    List<Input> inputs = inputs(privacyPeers > 5 ? 300 : 2048, keys(kind));
    assertCorrelates(Cluster.of(privacyPeers), job(2048, inputs), inputs);
  }

  @Test
  void inputsThatAreAllTheSameOrAllPaddingComeOutRight() {
    List<Input> same = Collections.nCopies(3, inputs(EVENTS, keys("ipv4")).get(0));
    assertCorrelates(Cluster.of(3), job(EVENTS, same), same);
    assertCorrelates(Cluster.of(3), job(EVENTS, same), Collections.nCopies(3, Cleartext.events()));
  }

  @Test
  void manyBatchesAreMergedInEachLane() {
    List<Input> inputs = inputs(EVENTS, keys("ipv4"));
    // At this threshold the permutations of a shuffle leave a batch little room.
    Job wide =
        Job.of(9, job(2 * EVENTS, inputs).bounds())
            .withPrivacyPeers(13)
            .with(Correlate.MIN_PEERS, 2)
            .with(Correlate.MIN_WEIGHT, 2)
            .with(Correlate.WEIGHTS, 1)
            .with(Correlate.REPORTERS, 1);
    assertThat(
            new BucketSlots(wide, new Buckets(wide), 3, new Buckets(wide).capacity(), 64).batch())
        .isLessThan(new Buckets(wide).count() / 2);
    assertCorrelates(Cluster.cleartext(), wide, inputs);
    assertRanks(Cluster.cleartext(), wide, inputs, 10);
  }

  private static void assertRanks(Cluster cluster, Job job, List<Input> inputs, int k) {
    assertThat(cluster.run(new TopK(), job.with(TopK.K, k), inputs).value().items())
        .isEqualTo(
            Cleartext.totals(inputs).stream()
                .map(event -> new TopK.Item(event.key(), event.weight()))
                .sorted(Comparator.comparingLong(TopK.Item::weight).reversed())
                .limit(k)
                .toList());
  }

  /** Neighbouring addresses with one weight differ only in their bucket. */
  @Test
  void aTieInTopKGoesToTheLowestKeysWhicheverBucketsTheyAreIn() {
    List<Input> inputs =
        Collections.nCopies(
            3,
            Input.events(
                LongStream.range(0, 40)
                    .boxed()
                    .collect(Collectors.toMap(keys("ipv4")::apply, k -> k == 33 ? 3L : 1L))));
    for (int k : new int[] {1, 2, 3, 6, 7, 8, 50}) {
      assertRanks(k == 7 ? Cluster.of(3) : Cluster.cleartext(), job(EVENTS, inputs), inputs, k);
    }
  }

  @Test
  void setsEqualTheCleartext() {
    List<Input> inputs = inputs(EVENTS, keys("ipv4"));
    Job job = job(EVENTS, inputs);
    assertThat(Cluster.of(3).run(new SetOperation.Intersection(), job, inputs).value().keys())
        .isEqualTo(Lists.transform(Cleartext.correlate(inputs, 3, 0), Event::key));
    assertThat(
            Cluster.of(3)
                .run(new SetOperation.Union(), job.with(SetOperation.SIZE, 1), inputs)
                .value()
                .count())
        .isEqualTo(Cleartext.totals(inputs).size());
  }

  @Test
  void aBucketThatOverflowsKeepsItsHeaviestEventsAndCountsAsClipped() {
    Job job = job(EVENTS, inputs(1, keys("ipv4")));
    Buckets buckets = new Buckets(job);
    List<Key> colliding =
        IntStream.rangeClosed(0, buckets.capacity())
            .mapToObj(
                rest -> Key.ipv4(rest << buckets.bits() | buckets.offset(BigInteger.valueOf(rest))))
            .toList();
    List<Input> inputs =
        Collections.nCopies(
            3, Input.events(Maps.toMap(colliding, key -> key.equals(colliding.get(5)) ? 2L : 3L)));

    Result<Correlate.Revealed> result = Cluster.of(3).run(new Correlate(), job, inputs);

    assertThat(result.clipped()).isTrue();
    assertThat(result.value().events())
        .hasSize(buckets.capacity())
        .noneMatch(event -> event.key().equals(colliding.get(5)));
    assertThatThrownBy(
            () -> Cluster.cleartext().run(new Correlate(), job.withClipping(false), inputs))
        .hasMessageContaining("allows no clipping");
    Job rekeyed = job.withHashKey("another hash key".getBytes(UTF_8));
    Correlate correlate = new Correlate();
    assertThat(correlate.clips(rekeyed, inputs.get(0), correlate.share(rekeyed, inputs.get(0))))
        .isFalse();
  }

  @Test
  void memoryDoesNotGrowWithTheEventsAndTheFirstPeerGetsOnlyASeed() {
    KeyFormat keys = new KeyFormat(Set.of(Key.Kind.IPV4), 32);
    Function<Integer, Layout> layout =
        events -> new Layout(new Correlate(), Job.of(33, Bounds.events(events, 65535, keys)));
    assertThat(layout.apply(1_500_000).memory())
        .isLessThan(200 << 20)
        .isLessThan(3 * layout.apply(150_000).memory() / 2);
    assertThat(layout.apply(150_000).size(1)).isLessThan(100);
  }
}
