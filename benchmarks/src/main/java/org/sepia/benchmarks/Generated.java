package org.sepia.benchmarks;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** Generated inputs. What a protocol costs depends on their shape only, not on their content. */
final class Generated {
  private static final int SCANNERS = 20;

  private Generated() {}

  /** Histograms in which a bin is empty at every peer about one time in three. */
  static List<Input> histograms(int peers, int bins, long max) {
    SplittableRandom random = new SplittableRandom(1);
    return Stream.generate(
            () ->
                Input.vector(
                    random
                        .ints(bins, 0, peers)
                        .mapToLong(i -> i == 0 ? 1 + random.nextLong(max) : 0)
                        .toArray()))
        .limit(peers)
        .toList();
  }

  /** Exactly so many events a peer: a few scanners that most see, and otherwise random keys. */
  static List<Input> events(int peers, int events, long maxWeight, LongFunction<Key> key) {
    SplittableRandom random = new SplittableRandom(1);
    long[] scanners = random.longs(Math.min(SCANNERS, events / 2)).toArray();
    List<Input> inputs = new ArrayList<>();
    while (inputs.size() < peers) {
      Map<Key, Long> weights = new HashMap<>();
      for (int i = 0; weights.size() < events; i++) {
        boolean scanner = i < scanners.length && random.nextInt(4) > 0;
        weights.put(
            key.apply(scanner ? scanners[i] : random.nextLong()), 1 + random.nextLong(maxWeight));
      }
      inputs.add(Input.events(weights));
    }
    return inputs;
  }

  /** Exactly so many different addresses in all, a tenth of each peer's also seen by the next. */
  static List<Input> addresses(int peers, int distinct) {
    List<Input> inputs = new ArrayList<>();
    int each = distinct / peers;
    for (int peer = 0; peer < peers; peer++) {
      ImmutableMap.Builder<Key, Long> weights = ImmutableMap.builder();
      for (int i = peer * each; i < Math.min(distinct, (peer + 1) * each + each / 10); i++) {
        weights.put(
            i % 2 == 0 ? Key.ipv4(i) : Key.ipv6(0x20010db8L << 32, i), 1L + 1_000_000 / (i + 1));
      }
      inputs.add(Input.events(weights.buildOrThrow()));
    }
    return inputs;
  }
}
