package org.sepia.capture.internal.sampling;

/**
 * A counter for each recent bi-flow, in fixed memory. A flow is known by its 64-bit hash. When its
 * bucket is full, the flow that has been silent longest gives way, and starts afresh if it returns.
 */
final class BiFlowTable {
  private static final int WAYS = 8;
  private static final long IDLE = 60 * CaptureTime.SECOND;

  private final long[] hashes;
  private final long[] seen;
  final long[] counters;

  BiFlowTable(int entries) {
    int size = Math.max(1, entries / WAYS) * WAYS;
    hashes = new long[size];
    seen = new long[size];
    counters = new long[size];
  }

  /** The index of the flow's counter, which is 0 if the flow is new or was idle. */
  int find(long hash, long now) {
    int first = BiFlows.index(hash, 0, hashes.length / WAYS) * WAYS;
    int slot = first;
    for (int way = first; way < first + WAYS; way++) {
      if (hashes[way] == hash) {
        slot = way;
        break;
      }
      slot = seen[way] < seen[slot] ? way : slot;
    }
    if (hashes[slot] != hash || now - seen[slot] > IDLE) {
      hashes[slot] = hash;
      counters[slot] = 0;
    }
    seen[slot] = now;
    return slot;
  }
}
