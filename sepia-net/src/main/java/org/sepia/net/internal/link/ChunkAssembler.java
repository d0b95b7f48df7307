package org.sepia.net.internal.link;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.net.internal.wire.WireException;

/** Puts chunks back together, one body at a time. A body that nobody wants takes no memory. */
final class ChunkAssembler {
  private static final byte[] NOTHING = {};

  private @Nullable Consumer<byte[]> recipient;
  private byte[] body = NOTHING;
  private int missing;

  void checkIdle() {
    if (missing > 0) {
      throw new WireException("announced a body before it had finished the last");
    }
  }

  void begin(int size, @Nullable Consumer<byte[]> to) {
    if (size == 0 && to != null) {
      to.accept(NOTHING);
      return;
    }
    recipient = to;
    missing = size;
    body = to == null ? NOTHING : new byte[size];
  }

  void add(byte[] chunk) {
    if (chunk.length == 0 || chunk.length > missing) {
      throw new WireException("sent a chunk that does not fit what it announced");
    }
    missing -= chunk.length;
    if (recipient != null) {
      System.arraycopy(chunk, 0, body, body.length - missing - chunk.length, chunk.length);
      if (missing == 0) {
        Consumer<byte[]> to = recipient;
        byte[] whole = body;
        drop();
        to.accept(whole);
      }
    }
  }

  void drop() {
    recipient = null;
    body = NOTHING;
  }
}
