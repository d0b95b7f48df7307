package org.sepia.inputpeer.summary;

import org.jspecify.annotations.Nullable;

/**
 * A flow's value of a feature: a number or an address. One instance is reused to look values up,
 * and a copy that never changes is stored. Outsiders choose the addresses in traffic, so values are
 * comparable: a hash map then stays logarithmic however many collide.
 */
final class Value implements Comparable<Value> {
  /** 4 or 6 for an address, 0 for a number. */
  int ipVersion;

  long high;
  long low;

  void setNumber(long number) {
    ipVersion = 0;
    high = 0;
    low = number;
  }

  Value copy() {
    Value copy = new Value();
    copy.ipVersion = ipVersion;
    copy.high = high;
    copy.low = low;
    return copy;
  }

  @Override
  public int compareTo(Value other) {
    if (ipVersion != other.ipVersion) {
      return Integer.compare(ipVersion, other.ipVersion);
    }
    return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value && compareTo(value) == 0;
  }

  @Override
  public int hashCode() {
    // Prefixes end in zeros, which a multiplication spreads into the bits that pick a bucket.
    return Long.hashCode((31 * high + low) * 0x9e3779b97f4a7c15L);
  }
}
