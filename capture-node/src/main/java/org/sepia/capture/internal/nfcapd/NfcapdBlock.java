package org.sepia.capture.internal.nfcapd;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.sepia.capture.internal.BadInputException;

/**
 * One block of a file, and buffers that are reused for later ones. Between {@link #startExpanding}
 * and {@link #await} another thread owns the buffers.
 */
final class NfcapdBlock {
  /** nfdump's own buffer for one block, so no file it can read has a larger one. */
  static final int LARGEST = 5 << 20;

  private static final int MALFORMED = -1;

  private final Compression compression;
  private byte[] stored = new byte[0];
  private byte[] expanded = new byte[0];
  private CompletableFuture<Integer> expansion = CompletableFuture.completedFuture(0);
  private String place = "";
  private long records;
  private int length;

  NfcapdBlock(Compression compression) {
    this.compression = compression;
  }

  /** Becomes another block, and returns the buffer to read its stored bytes into. */
  byte[] reset(String place, long records, int length) {
    this.place = place;
    this.records = records;
    this.length = length;
    if (stored.length < length) {
      stored = new byte[Math.min(LARGEST, length + length / 4)];
    }
    return stored;
  }

  void startExpanding() {
    expansion =
        compression == Compression.NONE || length == 0
            ? CompletableFuture.completedFuture(length)
            : CompletableFuture.supplyAsync(this::expand);
  }

  void await() throws BadInputException {
    length = expansion.join();
    if (length < 0) {
      throw Blocks.damaged(place, "the block is not " + compression + " data of at most 5 MiB");
    }
  }

  /** The records, up to {@link #length}. */
  byte[] data() {
    return compression == Compression.NONE ? stored : expanded;
  }

  int length() {
    return length;
  }

  /** How many records the block claims, flows or not. */
  long records() {
    return records;
  }

  String place() {
    return place;
  }

  private int expand() {
    if (expanded.length == 0) {
      expanded = new byte[LARGEST];
    }
    try {
      return compression.expand(stored, length, expanded);
    } catch (IOException e) {
      return MALFORMED;
    }
  }
}
