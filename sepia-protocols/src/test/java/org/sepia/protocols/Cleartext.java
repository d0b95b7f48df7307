package org.sepia.protocols;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;

/** The protocols on events as anyone would write them without secrecy, and generated inputs. */
final class Cleartext {
  private Cleartext() {}

  static List<Correlate.Event> totals(List<Input> inputs) {
    Map<Key, List<String>> reporters = new TreeMap<>();
    Map<Key, Long> weights = new HashMap<>();
    for (int peer = 0; peer < inputs.size(); peer++) {
      for (Map.Entry<Key, Long> event : inputs.get(peer).events().entrySet()) {
        reporters
            .computeIfAbsent(event.getKey(), k -> new ArrayList<>())
            .add("input-" + (peer + 1));
        weights.merge(event.getKey(), event.getValue(), Long::sum);
      }
    }
    return reporters.keySet().stream()
        .map(k -> new Correlate.Event(k, reporters.get(k).size(), weights.get(k), reporters.get(k)))
        .toList();
  }

  static List<Correlate.Event> correlate(List<Input> inputs, long minPeers, long minWeight) {
    return totals(inputs).stream()
        .filter(event -> event.peers() >= minPeers && event.weight() >= minWeight)
        .toList();
  }

  /** A few input peers that draw from one small pool of keys, so that many are shared. */
  static List<Input> generate(SplittableRandom random, List<Key> pool) {
    long maxWeight = new long[] {1, 5, 1000, 1L << 40}[random.nextInt(4)];
    List<Input> inputs = new ArrayList<>();
    for (int peers = 2 + random.nextInt(5); peers > 0; peers--) {
      Map<Key, Long> events = new HashMap<>();
      for (int count = random.nextInt(8); count > 0; count--) {
        events.put(pool.get(random.nextInt(pool.size())), random.nextLong(maxWeight + 1));
      }
      inputs.add(Input.events(events));
    }
    return inputs;
  }

  /** Pools with key 0 and the largest key, keys that differ in one limb, and every kind mixed. */
  static List<Key> pool(SplittableRandom random) {
    String[] pools = {
      "0 1 2 3",
      "0 1 256 257 65536 65537 16777215 18446744073709551615",
      "0.0.0.0 255.255.255.255 192.0.2.1 192.0.2.2 198.51.100.1 64.0.2.1",
      ":: ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff 2001:db8::1 2001:db8::2 a001:db8::1 ::1",
      "0 0.0.0.0 :: 1 0.0.0.1 ::1 ::ffff:0.0.0.1 192.0.2.0/24 192.0.2.1:80 [2001:db8::1]:80 a",
      "0 example.org example.net https://example.org/a/rather/long/path?x=1"
          + " https://example.org/a/rather/long/path?x=2 bücher.example"
    };
    return Arrays.stream(pools[random.nextInt(pools.length)].split(" ", -1))
        .map(Key::parse)
        .toList();
  }

  static Job job(List<Input> inputs) {
    return Job.of(inputs.size(), Bounds.fitting(inputs));
  }

  static Input events(Object... keysAndWeights) {
    Map<Key, Long> events = new HashMap<>();
    for (int i = 0; i < keysAndWeights.length; i += 2) {
      events.put(
          Key.parse(keysAndWeights[i].toString()), ((Number) keysAndWeights[i + 1]).longValue());
    }
    return Input.events(events);
  }
}
