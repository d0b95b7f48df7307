package org.sepia.inputpeer.internal.summary;

import org.jspecify.annotations.Nullable;

/**
 * A flow's value of a feature: a number, an address or text, and in a combination the next part.
 * One instance is reused to look values up.
 */
final class Value {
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

  @Nullable Value nextIfAny() {
    return next;
  }

  /** The heap that it takes as objects. */
  int bytes() {
    return 48 + (text.isEmpty() ? 0 : 48 + 2 * text.length()) + (next == null ? 0 : next.bytes());
  }
}
