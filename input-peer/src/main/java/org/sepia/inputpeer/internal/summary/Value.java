package org.sepia.inputpeer.internal.summary;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A flow's value of a feature: a number, an address or text, and in a combination the next part.
 * One instance is reused to look values up, and a copy that never changes is stored. Outsiders
 * choose the addresses in traffic, so values are comparable: a hash map then stays logarithmic
 * however many collide.
 */
final class Value implements Comparable<Value> {
  /** 4 or 6 for an address, 0 for a number. */
  int ipVersion;

  long high;
  long low;
  String text = "";
  private @Nullable Value next;

  /** The value of a combination's next part, which is made when it is first asked for. */
  Value next() {
    if (next == null) {
      next = new Value();
    }
    return next;
  }

  /** The heap that a copy takes. */
  int bytes() {
    return 48 + (text.isEmpty() ? 0 : 48 + 2 * text.length()) + (next == null ? 0 : next.bytes());
  }

  Value copy() {
    Value copy = new Value();
    copy.ipVersion = ipVersion;
    copy.high = high;
    copy.low = low;
    copy.text = text;
    copy.next = next == null ? null : next.copy();
    return copy;
  }

  @Override
  public int compareTo(Value other) {
    if (ipVersion != other.ipVersion) {
      return Integer.compare(ipVersion, other.ipVersion);
    }
    int order = high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
    order = order != 0 ? order : text.compareTo(other.text);
    // The values of one feature all have the same number of parts.
    return order != 0 || next == null || other.next == null ? order : next.compareTo(other.next);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Value value && compareTo(value) == 0;
  }

  @Override
  public int hashCode() {
    // Prefixes end in zeros, which a multiplication spreads into the bits that pick a bucket.
    return Long.hashCode((31 * high + low) * 0x9e3779b97f4a7c15L)
        + text.hashCode()
        + 31 * Objects.hashCode(next);
  }
}
