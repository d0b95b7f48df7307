package org.sepia.internal.bits;

import java.util.Arrays;

/** Moves runs of elements between bits. It treats the k planes alike, so it works on shares. */
public final class Slices {
  private Slices() {}

  /** The words in each plane of so many elements. */
  public static int words(int length) {
    return (int) ((length + 63L) >> 6);
  }

  /** New bits with the elements from {@code from} up to {@code to}, and zeros after them. */
  public static long[][] slice(long[][] bits, int from, int to, int k) {
    long[][] slice = new long[bits.length][words(to - from) * k];
    for (int bit = 0; bit < bits.length; bit++) {
      copy(bits[bit], from, slice[bit], 0, to - from, k);
    }
    return slice;
  }

  /** Copies elements to places that hold zeros. */
  public static void copy(long[] bit, int from, long[] into, int at, int count, int k) {
    int done = Math.min(count, -at & 63);
    copyWithinWord(bit, from, into, at, done, k);
    int whole = ((count - done) >> 6) * k;
    int source = ((from + done) >> 6) * k;
    int target = ((at + done) >> 6) * k;
    int shift = (from + done) & 63;
    if (shift == 0) {
      System.arraycopy(bit, source, into, target, whole);
    } else {
      for (int i = 0; i < whole; i++) {
        into[target + i] = (bit[source + i] >>> shift) | (bit[source + i + k] << (64 - shift));
      }
    }
    done += (count - done) & -64;
    copyWithinWord(bit, from + done, into, at + done, count - done, k);
  }

  /** Under 64 elements, which end up in one word. */
  private static void copyWithinWord(long[] bit, int from, long[] into, int at, int count, int k) {
    int shift = from & 63;
    for (int plane = 0; count > 0 && plane < k; plane++) {
      int source = (from >> 6) * k + plane;
      long word = bit[source] >>> shift;
      if (shift + count > 64) {
        word |= bit[source + k] << (64 - shift);
      }
      into[(at >> 6) * k + plane] |= (word & ((1L << count) - 1)) << (at & 63);
    }
  }

  /** A bit's first element, so many times over. */
  public static long[] spread(long[] bit, int length, int k) {
    long[] spread = new long[words(length) * k];
    Arrays.setAll(spread, i -> -(bit[i % k] & 1));
    return spread;
  }
}
