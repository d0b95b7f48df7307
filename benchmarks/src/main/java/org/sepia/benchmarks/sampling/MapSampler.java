package org.sepia.benchmarks.sampling;

import java.util.HashMap;
import java.util.Map;
import org.sepia.capture.internal.packet.Packet;

/** The Bloom sampler's rules with hash tables for filters: what errors remain are the rules'. */
final class MapSampler {
  private static final long HANDSHAKE_NANOS = 3_000_000_000L;

  private final long limit;
  private final Map<Integer, Long> started = new HashMap<>();
  private final Map<Integer, Long> budgets = new HashMap<>();

  MapSampler(long limit) {
    this.limit = limit;
  }

  boolean selects(Sent sent) {
    if (sent.has(Packet.SYN)) {
      started.put(sent.flow(), sent.nanos());
      return true;
    }
    if (sent.has(Packet.FIN | Packet.RST)) {
      return budgets.remove(sent.flow()) != null;
    }
    Long start = started.remove(sent.flow());
    if (start != null && sent.nanos() - start <= HANDSHAKE_NANOS) {
      budgets.put(sent.flow(), limit);
    }
    Long budget = budgets.remove(sent.flow());
    if (budget != null && budget > sent.length()) {
      budgets.put(sent.flow(), budget - sent.length());
    }
    return budget != null;
  }
}
