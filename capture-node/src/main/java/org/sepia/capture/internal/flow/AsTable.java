package org.sepia.capture.internal.flow;

import java.util.Comparator;
import java.util.Map;

/** The AS number of the longest prefix that holds an address. A look-up allocates nothing. */
public final class AsTable {

  private static final Comparator<Prefix> WIDEST_FIRST_BY_ADDRESS =
      ((Comparator<Prefix>) (a, b) -> compare(a, b.ipVersion(), b.high(), b.low()))
          .thenComparingInt(Prefix::length);

  public static final AsTable EMPTY = new AsTable(Map.of());

  private final Prefix[] prefixes;
  private final long[] numbers;

  /** The index of the next wider prefix around each, or -1. */
  private final int[] around;

  public AsTable(Map<Prefix, Long> origins) {
    prefixes = origins.keySet().stream().sorted(WIDEST_FIRST_BY_ADDRESS).toArray(Prefix[]::new);
    numbers = new long[prefixes.length];
    around = new int[prefixes.length];
    for (int i = 0; i < prefixes.length; i++) {
      Prefix prefix = prefixes[i];
      numbers[i] = origins.getOrDefault(prefix, 0L);
      around[i] = holder(i - 1, prefix.ipVersion(), prefix.high(), prefix.low());
    }
  }

  /** Sets the flow's AS numbers where they are 0. */
  public void fill(FlowRecord flow) {
    if (flow.srcAs == 0) {
      flow.srcAs = find(flow.ipVersion, flow.srcHigh, flow.srcLow);
    }
    if (flow.dstAs == 0) {
      flow.dstAs = find(flow.ipVersion, flow.dstHigh, flow.dstLow);
    }
  }

  private long find(int ipVersion, long high, long low) {
    int from = 0;
    int to = prefixes.length;
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (compare(prefixes[middle], ipVersion, high, low) <= 0) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    int found = holder(from - 1, ipVersion, high, low);
    return found < 0 ? 0 : numbers[found];
  }

  /** Whatever holds an address is the last prefix to start at or before it, or lies around that. */
  private int holder(int last, int ipVersion, long high, long low) {
    int at = last;
    while (at >= 0
        && !(prefixes[at].ipVersion() == ipVersion && prefixes[at].contains(high, low))) {
      at = around[at];
    }
    return at;
  }

  private static int compare(Prefix prefix, int ipVersion, long high, long low) {
    if (prefix.ipVersion() != ipVersion) {
      return Integer.compare(prefix.ipVersion(), ipVersion);
    }
    return prefix.high() == high
        ? Long.compareUnsigned(prefix.low(), low)
        : Long.compareUnsigned(prefix.high(), high);
  }
}
