package org.sepia.net.internal.link;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.net.internal.wire.WireException;

/**
 * Puts chunks back together, one body at a time, whole or in pieces of one size. A body that nobody
 * wants takes no memory.
 */
final class ChunkAssembler {
  private static final byte[] NOTHING = {};

  private @Nullable Consumer<byte[]> recipient;
  private byte[] piece = NOTHING;
  private int filled;
  private int missing;

  void checkIdle() {
    if (missing > 0) {
      throw new WireException("announced a body before it had finished the last");
    }
  }

  void begin(int size, int pieceBytes, @Nullable Consumer<byte[]> to) {
    if (size == 0 && to != null) {
      to.accept(NOTHING);
      return;
    }
    recipient = to;
    missing = size;
    piece = to == null ? NOTHING : new byte[Math.min(size, pieceBytes)];
    filled = 0;
  }

  void add(byte[] chunk) {
    if (chunk.length == 0 || chunk.length > missing) {
      throw new WireException("sent a chunk that does not fit what it announced");
    }
    missing -= chunk.length;
    for (int at = 0; at < chunk.length && recipient != null; ) {
      int count = Math.min(chunk.length - at, piece.length - filled);
      System.arraycopy(chunk, at, piece, filled, count);
      at += count;
      filled += count;
      if (filled == piece.length) {
        Consumer<byte[]> to = recipient;
        byte[] full = piece;
        piece = new byte[Math.min(full.length, missing + chunk.length - at)];
        filled = 0;
        to.accept(full);
      }
    }
  }

  void drop() {
    recipient = null;
    piece = NOTHING;
  }
}
