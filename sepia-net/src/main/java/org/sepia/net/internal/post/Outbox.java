package org.sepia.net.internal.post;

import java.util.HashSet;
import java.util.Set;
import org.sepia.net.internal.wire.LetterKind;
import org.sepia.net.internal.wire.Message;

/** What waits to be written to one link. Whatever does not fit is dropped, as a letter may be. */
final class Outbox {
  static final int MAX_LETTERS = 2048;
  static final long MAX_BYTES = 64 << 20;

  /** Bodies up to this size are limited by their number alone, and may wait twice. */
  private static final int SMALL = 4096;

  private final Set<Message.Announcement> once = new HashSet<>();
  private int letters;
  private long bytes;

  /** Whether there is room. The body that fills the box may be of any size. */
  synchronized boolean offer(Message.Announcement announcement) {
    if (letters >= MAX_LETTERS
        || (announcement.size() > SMALL && bytes >= MAX_BYTES)
        || (waitsOnce(announcement) && !once.add(announcement))) {
      return false;
    }
    letters++;
    bytes += announcement.size();
    return true;
  }

  synchronized void written(Message.Announcement announcement) {
    once.remove(announcement);
    letters--;
    bytes -= announcement.size();
  }

  /** Memos with equal envelopes may differ. Other large bodies are repeats, sent in impatience. */
  private static boolean waitsOnce(Message.Announcement announcement) {
    return announcement.size() > SMALL
        && announcement instanceof Message.Envelope envelope
        && envelope.kind() != LetterKind.MEMO;
  }
}
