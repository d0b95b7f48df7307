package org.sepia.results.internal.history;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/**
 * Sixty-four consecutive windows of one job, so that a year is read in a few thousand rows. Little
 * endian: each window's roster as a 32-bit number, 0 if it is absent; then for each series 64 local
 * and 64 aggregate doubles.
 */
final class SeriesBlock {
  static final int WINDOWS = 64;
  private static final int HEAD = WINDOWS * Integer.BYTES;
  private static final int COLUMN = WINDOWS * Double.BYTES;

  private ByteBuffer bytes;

  SeriesBlock(byte[] stored) {
    bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
  }

  static SeriesBlock empty() {
    return new SeriesBlock(new byte[HEAD]);
  }

  byte[] bytes() {
    return bytes.array();
  }

  int series() {
    return (bytes.capacity() - HEAD) / (2 * COLUMN);
  }

  int roster(int slot) {
    return bytes.getInt(slot * Integer.BYTES);
  }

  /** Sets a window's roster and the given values. Any others stay as they are. */
  void put(int slot, int roster, double[] local, double[] aggregate) {
    int had = bytes.capacity();
    int needed = HEAD + 2 * COLUMN * Math.max(local.length, aggregate.length);
    if (needed > had) {
      bytes = ByteBuffer.wrap(Arrays.copyOf(bytes.array(), needed)).order(ByteOrder.LITTLE_ENDIAN);
      for (int at = had; at < needed; at += Double.BYTES) {
        bytes.putDouble(at, Double.NaN);
      }
    }
    bytes.putInt(slot * Integer.BYTES, roster);
    for (int series = 0; series < local.length; series++) {
      bytes.putDouble(HEAD + 2 * series * COLUMN + slot * Double.BYTES, local[series]);
    }
    for (int series = 0; series < aggregate.length; series++) {
      bytes.putDouble(HEAD + (2 * series + 1) * COLUMN + slot * Double.BYTES, aggregate[series]);
    }
  }

  /** Copies one series' values in a run of slots. */
  void copy(int series, int slot, int count, double[] local, double[] aggregate, int to) {
    DoubleBuffer doubles = bytes.asDoubleBuffer();
    int at = (HEAD + 2 * series * COLUMN) / Double.BYTES + slot;
    doubles.get(at, local, to, count).get(at + WINDOWS, aggregate, to, count);
  }
}
