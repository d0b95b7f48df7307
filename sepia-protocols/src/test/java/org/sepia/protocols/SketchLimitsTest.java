package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Result;
import org.sepia.testing.Cluster;

/** How full one input peer may make each level of the distinct sketch. */
class SketchLimitsTest {
  private static final int CELLS = 1 << 16;

  private static Job job(int events) {
    return Job.of(3, Bounds.events(events, 1, new KeyFormat(Set.of(Key.Kind.IPV4), 32)))
        .withMinInputs(2)
        .withClipping(false);
  }

  private static long[] levelSums(long[] cells) {
    return IntStream.range(0, cells.length / CELLS)
        .mapToLong(level -> Arrays.stream(cells, level * CELLS, (level + 1) * CELLS).sum())
        .toArray();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 20_000, 1 << 18})
  void anHonestPeerWithAllItsEventsStaysWithinLimitsThatAreTight(int events) {
    Job job = job(events);
    DistinctSketch sketch = new DistinctSketch(job);
    Set<Key> keys = IntStream.range(0, events).mapToObj(Key::ipv4).collect(Collectors.toSet());
    long[] filled = levelSums(sketch.bitmap(new KeyHash(job), keys));
    long[] limits = sketch.limits();
    for (int level = 0; level < limits.length; level++) {
      assertThat(limits[level] - filled[level]).isBetween(0L, 1500L);
    }
  }

  @Test
  void atTheDefaultNoLevelCanBeFilled() {
    long[] limits =
        new DistinctSketch(job(new Distinct().defaultMaxEvents(job(1)).orElseThrow())).limits();
    assertThat(Arrays.stream(limits).max().orElseThrow()).isLessThan(CELLS * 9 / 10);
    assertThat(Arrays.stream(limits).sum()).isLessThan(limits.length * CELLS * 2 / 5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aPeerThatFillsARareLevelButForOneCellIsCaughtInFormat2(int format) {
    Layout layout = new Layout(new Distinct(), job(CELLS).withFormat(format));
    Input honest = Cleartext.events("192.0.2.1", 1);
    long[] cells = new long[new DistinctSketch(layout.job()).size()];
    Arrays.fill(cells, cells.length - CELLS + 1, cells.length, 1);
    long[] totals = layout.encode(Input.events(Map.of())).get(1);
    Arrays.fill(totals, Math.max(0, totals.length - 2), totals.length, CELLS - 1);
    List<List<byte[]>> submissions =
        new ArrayList<>(List.of(layout.share(honest), layout.share(honest)));
    submissions.add(layout.share(layout.withProofs(List.of(cells, totals))));

    Outcome outcome = Windows.run(layout, submissions, (from, to, frame) -> {});

    assertThat(outcome.disqualified()).hasSize(format == 1 ? 0 : 1);
  }

  @Test
  void anHonestPeerWhoseKeysCrowdALevelClipsItAndCounts() {
    Job job = job(20_000);
    KeyHash hash = new KeyHash(job);
    Map<Key, Long> crowded = new HashMap<>();
    for (int address = 0; crowded.size() < 20_000; address++) {
      if (hash.of(Key.ipv4(address)) < 0) { // on level 0
        crowded.put(Key.ipv4(address), 1L);
      }
    }
    Input input = Input.events(crowded);
    assertThat(levelSums(new Distinct().share(job, input).get(0))[0])
        .isEqualTo(new DistinctSketch(job).limits()[0]);
    Result<Distinct.Count> result =
        Cluster.of(3).run(new Distinct(), job.withClipping(true), List.of(input, input));
    assertThat(result.disqualified()).isEmpty();
    assertThat(result.clipped()).isTrue();
  }
}
