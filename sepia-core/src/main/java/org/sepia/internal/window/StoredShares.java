package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkPositionIndexes;

import java.util.Arrays;

/** One privacy peer's shares of a submission, which are read a part at a time, by any thread. */
@FunctionalInterface
public interface StoredShares {
  /** The bytes from {@code from} up to {@code to}, which must not be changed. */
  byte[] read(int from, int to);

  /**
   * Whether they were made by a repair, and not by the input peer. Then they have {@link
   * Layout#size()} bytes at every privacy peer, since no seed can stand for them.
   */
  default boolean areRepaired() {
    return false;
  }

  /** What lies from an offset on. */
  default StoredShares from(int offset) {
    StoredShares rest = (from, to) -> read(offset + from, offset + to);
    return areRepaired() ? repaired(rest) : rest;
  }

  /** The same bytes, as shares that {@link #areRepaired}. */
  static StoredShares repaired(StoredShares bytes) {
    return new StoredShares() {
      @Override
      public byte[] read(int from, int to) {
        return bytes.read(from, to);
      }

      @Override
      public boolean areRepaired() {
        return true;
      }
    };
  }

  /** Shares in memory. */
  static StoredShares of(byte[] bytes) {
    return (from, to) -> {
      checkPositionIndexes(from, to, bytes.length);
      return to - from == bytes.length ? bytes : Arrays.copyOfRange(bytes, from, to);
    };
  }
}
