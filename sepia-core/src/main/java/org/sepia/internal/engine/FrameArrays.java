package org.sepia.internal.engine;

import java.util.Deque;
import java.util.List;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Arrays for incoming frames. Nearly all bytes come in full chunks, of one size for each width of
 * element, and reusing the array last read keeps them in the cache and off the collector's hands.
 */
public final class FrameArrays {
  private static final int KEPT = 8 * Exchange.WINDOW;

  private static final List<Deque<byte[]>> FREE =
      Stream.<Deque<byte[]>>generate(() -> new LinkedBlockingDeque<>(KEPT))
          .limit(Long.BYTES)
          .toList();

  private FrameArrays() {}

  /** An array of this length, which the caller must fill completely. */
  public static byte[] take(int length) {
    Deque<byte[]> free = freeOf(length);
    byte[] array = free == null ? null : free.pollFirst();
    return array != null ? array : new byte[length];
  }

  /** Takes back a frame that has been read. */
  static void release(byte[] frame) {
    Deque<byte[]> free = freeOf(frame.length);
    if (free != null) {
      boolean unused = free.offerFirst(frame);
    }
  }

  private static @Nullable Deque<byte[]> freeOf(int length) {
    int width = (length - Header.BYTES) / Exchange.CHUNK;
    boolean full =
        width >= 1 && width <= Long.BYTES && length == Header.BYTES + width * Exchange.CHUNK;
    return full ? FREE.get(width - 1) : null;
  }
}
