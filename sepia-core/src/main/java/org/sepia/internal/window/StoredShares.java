package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkPositionIndexes;

import java.util.Arrays;

/** One privacy peer's shares of a submission, which are read a part at a time, by any thread. */
@FunctionalInterface
public interface StoredShares {
  /** The bytes from {@code from} up to {@code to}, which must not be changed. */
  byte[] read(int from, int to);

  /** What lies from an offset on. */
  default StoredShares from(int offset) {
    return (from, to) -> read(offset + from, offset + to);
  }

  /** Shares in memory. */
  static StoredShares of(byte[] bytes) {
    return (from, to) -> {
      checkPositionIndexes(from, to, bytes.length);
      return to - from == bytes.length ? bytes : Arrays.copyOfRange(bytes, from, to);
    };
  }
}
