package org.sepia.net.internal.peers;

import java.util.HashSet;
import java.util.Set;
import org.sepia.net.internal.wire.MessageKind;
import org.sepia.net.internal.wire.WireMessage;

/** What waits to be written to one link. Whatever does not fit is dropped, as a message may be. */
final class Outbox {
  static final int MAX_MESSAGES = 2048;
  static final long MAX_BYTES = 64 << 20;

  /** Bodies up to this size are limited by their number alone, and may wait twice. */
  private static final int SMALL = 4096;

  private final Set<WireMessage.Announcement> once = new HashSet<>();
  private int messages;
  private long bytes;

  /** Whether there is room. The body that fills the box may be of any size. */
  synchronized boolean offer(WireMessage.Announcement announcement) {
    if (messages >= MAX_MESSAGES
        || (announcement.size() > SMALL && bytes >= MAX_BYTES)
        || (waitsOnce(announcement) && !once.add(announcement))) {
      return false;
    }
    messages++;
    bytes += announcement.size();
    return true;
  }

  synchronized void written(WireMessage.Announcement announcement) {
    once.remove(announcement);
    messages--;
    bytes -= announcement.size();
  }

  /**
   * Coordination messages with equal envelopes may differ. Other large bodies are repeats, sent in
   * impatience.
   */
  private static boolean waitsOnce(WireMessage.Announcement announcement) {
    return announcement.size() > SMALL
        && announcement instanceof WireMessage.Envelope envelope
        && envelope.kind() != MessageKind.COORDINATION;
  }
}
