package org.sepia.capture.internal.flow;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Tells in logarithmic time whether any of some prefixes holds a flow's address. */
public final class PrefixSet {
  private static final Comparator<Prefix> WIDEST_FIRST_BY_ADDRESS =
      ((Comparator<Prefix>) (a, b) -> compare(a, b.high(), b.low()))
          .thenComparingInt(Prefix::length);

  private final Prefix[] ipv4;
  private final Prefix[] ipv6;

  public PrefixSet(Collection<Prefix> prefixes) {
    ipv4 = disjoint(prefixes, 4);
    ipv6 = disjoint(prefixes, 6);
  }

  public boolean containsSource(FlowRecord flow) {
    return flow.has(FlowRecord.SRC_ADDRESS) && contains(flow.ipVersion, flow.srcHigh, flow.srcLow);
  }

  public boolean containsDestination(FlowRecord flow) {
    return flow.has(FlowRecord.DST_ADDRESS) && contains(flow.ipVersion, flow.dstHigh, flow.dstLow);
  }

  /** Whether the set holds a prefix's first address. */
  public boolean contains(Prefix address) {
    return contains(address.ipVersion(), address.high(), address.low());
  }

  private boolean contains(int ipVersion, long high, long low) {
    if (ipVersion == 0) {
      return false;
    }
    // Among disjoint prefixes only the last that starts at or before an address can hold it.
    Prefix[] sorted = ipVersion == 4 ? ipv4 : ipv6;
    int from = 0;
    int to = sorted.length;
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (compare(sorted[middle], high, low) <= 0) {
        from = middle + 1;
      } else {
        to = middle;
      }
    }
    return from > 0 && sorted[from - 1].contains(high, low);
  }

  /** Two prefixes are nested or disjoint, so dropping the nested ones loses no address. */
  private static Prefix[] disjoint(Collection<Prefix> prefixes, int ipVersion) {
    List<Prefix> kept = new ArrayList<>();
    for (Prefix next : prefixes.stream().sorted(WIDEST_FIRST_BY_ADDRESS).toList()) {
      if (next.ipVersion() == ipVersion
          && (kept.isEmpty() || !kept.get(kept.size() - 1).contains(next.high(), next.low()))) {
        kept.add(next);
      }
    }
    return kept.toArray(Prefix[]::new);
  }

  private static int compare(Prefix prefix, long high, long low) {
    return prefix.high() == high
        ? Long.compareUnsigned(prefix.low(), low)
        : Long.compareUnsigned(prefix.high(), high);
  }
}
