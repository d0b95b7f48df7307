package org.sepia.net.internal.peers;

import java.time.Duration;

/**
 * How much one member may have on its way to the node, over all its connections. A member that has
 * used it up is not read until it has some again: it is slowed down, and loses nothing.
 */
final class ReceiveQuota {
  static final int MAX_MESSAGES = 256;
  static final long MAX_BYTES = 8 << 20;
  static final int MESSAGES_PER_SECOND = 2000;

  /** What a connection counts as, in messages. */
  static final int CONNECTION = 200;

  /** What a piece of a submission counts as, in bytes: all input peers send theirs at once. */
  static final int PIECE = (int) MAX_BYTES / 2;

  /** The bytes of terms that count as a message. They are compared on the event loop. */
  static final int TERMS_BYTES = 4096;

  private static final int BURST = 2 * MESSAGES_PER_SECOND;

  private long credit = BURST;
  private int messages;
  private long bytes;

  void spend(int cost) {
    credit -= cost;
  }

  void refill(Duration passed) {
    credit = Math.min(BURST, credit + MESSAGES_PER_SECOND * passed.toMillis() / 1000);
  }

  void queued(int size) {
    messages++;
    bytes += size;
  }

  void handled(int size) {
    messages--;
    bytes -= size;
  }

  boolean hasCredit() {
    return credit > 0;
  }

  boolean isUsedUp() {
    return !hasCredit() || messages >= MAX_MESSAGES || bytes >= MAX_BYTES;
  }
}
