package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/**
 * Generated IPv4 addresses with 16-bit weights, and their correlation in the clear. Up to 5,000 are
 * reported by two to six input peers, and the rest by one.
 */
final class CorrelatedAddresses {
  static final int MIN_PEERS = 3;
  static final int MAX_WEIGHT = 0xffff;

  private static final int MAX_SHARED = 5000;

  /** Odd, so that different numbers give different addresses. */
  private static final int SPREAD = 0x9e3779b1;

  private record Event(long peers, long weight, List<String> reporters) {}

  private final List<String> peers;
  private final int events;

  CorrelatedAddresses(List<String> peers, int events) {
    this.peers = peers;
    this.events = events;
  }

  /** One peer's events: the address in the upper half, then the peer's number, then the weight. */
  private long[] rows(int peer) {
    SplittableRandom random = new SplittableRandom(peer);
    int shared = Math.min(MAX_SHARED, events);
    long[] rows = new long[events];
    for (int i = 0; i < events; i++) {
      boolean isShared = i < shared && (peer + i) % peers.size() < 2 + i % 5;
      int address = SPREAD * (isShared ? i : shared + peer * events + i);
      rows[i] = (long) address << 32 | (long) peer << 16 | random.nextLong(1, MAX_WEIGHT + 1);
    }
    return rows;
  }

  private static Key key(long row) {
    return Key.ipv4((int) (row >> 32));
  }

  Input input(int peer) {
    Map<Key, Long> weights = Maps.newHashMapWithExpectedSize(events);
    for (long row : rows(peer)) {
      weights.put(key(row), row & MAX_WEIGHT);
    }
    return Input.events(weights);
  }

  /** Fails unless a result's document has exactly the right events, and returns their number. */
  int check(JsonNode document) {
    Map<String, Event> found = new HashMap<>();
    JsonNode revealed = document.at("/result/events");
    for (JsonNode event : revealed) {
      List<String> reporters = new ArrayList<>();
      event.path("reporters").forEach(name -> reporters.add(name.asText()));
      found.put(
          event.path("key").asText(),
          new Event(event.path("peers").asLong(), event.path("weight").asLong(), reporters));
    }
    Map<String, Event> expected = inTheClear();
    checkState(!document.required("clipped").asBoolean(), "The result is clipped.");
    checkState(
        revealed.size() == expected.size() && found.equals(expected),
        "The result is wrong: of its %s events, %s are among the %s right ones.",
        revealed.size(),
        Maps.difference(found, expected).entriesInCommon().size(),
        expected.size());
    return expected.size();
  }

  private Map<String, Event> inTheClear() {
    long[] all = new long[Math.multiplyExact(peers.size(), events)];
    for (int peer = 0; peer < peers.size(); peer++) {
      System.arraycopy(rows(peer), 0, all, peer * events, events);
    }
    Arrays.sort(all);
    Map<String, Event> correlated = new HashMap<>();
    for (int from = 0, to = 0; from < all.length; from = to) {
      while (to < all.length && all[to] >> 32 == all[from] >> 32) {
        to++;
      }
      if (to - from >= MIN_PEERS) {
        correlated.put(
            key(all[from]).toString(),
            new Event(
                to - from,
                Arrays.stream(all, from, to).map(row -> row & MAX_WEIGHT).sum(),
                Arrays.stream(all, from, to).mapToObj(row -> peers.get((int) row >> 16)).toList()));
      }
    }
    return correlated;
  }
}
