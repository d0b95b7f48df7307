package org.sepia.internal.bits;

import java.util.Arrays;

/**
 * Turns numbers from bits into rows and back. A <i>limb</i> holds 64 bits of every row, with the k
 * planes of a row side by side; rows can be moved, and bits computed on.
 *
 * <p>Many 64 x 64 matrices are transposed at once, word r of each in array r, so that every step is
 * a loop that the JIT vectorises.
 */
public final class Transposition {
  /** The matrices in one pass: 128 KiB, which fits the second-level cache. */
  private static final int COLUMNS = 256;

  private final int k;
  private long[][] matrices = new long[Long.SIZE][0];

  /** For bits of so many planes. It belongs to one thread. */
  public Transposition(int planes) {
    k = planes;
  }

  /** The limbs of a number's first so many elements. */
  public long[][] toRows(long[][] bits, int length) {
    long[][] limbs = new long[Slices.words(bits.length)][length * k];
    int words = Slices.words(length);
    for (int limb = 0; limb < limbs.length; limb++) {
      for (int first = 0; first < words; first += COLUMNS / k) {
        int columns = reserve(words - first);
        for (int r = 0, bit = 64 * limb; r < Long.SIZE; r++, bit++) {
          if (bit < bits.length) {
            System.arraycopy(bits[bit], first * k, matrices[r], 0, columns);
          } else {
            Arrays.fill(matrices[r], 0, columns, 0);
          }
        }
        transpose(columns, Long.SIZE);
        scatter(limbs[limb], 64 * first, Math.min(length, 64 * (first + columns / k)));
      }
    }
    return limbs;
  }

  private void scatter(long[] limb, int first, int end) {
    long[][] from = matrices;
    for (int plane = 0; plane < k; plane++) {
      for (int row = first; row < end; row++) {
        limb[row * k + plane] = from[row & 63][((row - first) >> 6) * k + plane];
      }
    }
  }

  /** The lowest bits of all rows, in their order. */
  public long[][] toBits(long[][] limbs, int width) {
    int[] rows = new int[limbs[0].length / k];
    Arrays.setAll(rows, row -> row);
    return toBits(limbs, width, rows, rows.length);
  }

  /** The lowest bits of the rows that the first {@code length} indices name. */
  public long[][] toBits(long[][] limbs, int width, int[] rows, int length) {
    int words = Slices.words(length);
    long[][] bits = new long[width][words * k];
    for (int low = 0; low < width; low += Long.SIZE) {
      int wanted = Math.min(Long.SIZE, width - low);
      for (int first = 0; first < words; first += COLUMNS / k) {
        int columns = reserve(words - first);
        int end = Math.min(length, 64 * (first + columns / k));
        gather(limbs[low / 64], rows, 64 * first, end, columns);
        transpose(columns, wanted);
        for (int r = 0; r < wanted; r++) {
          System.arraycopy(matrices[r], 0, bits[low + r], first * k, columns);
        }
      }
    }
    return bits;
  }

  /** The rows are read in order, which the cache needs more than writing in order. */
  private void gather(long[] limb, int[] rows, int first, int end, int columns) {
    long[][] into = matrices;
    for (int column = 0, i = first; column < columns; column += k, i += 64) {
      int count = Math.min(64, end - i);
      if (k == 2) {
        for (int r = 0; r < count; r++) {
          int from = 2 * rows[i + r];
          long[] words = into[r];
          words[column] = limb[from];
          words[column + 1] = limb[from + 1];
        }
      } else {
        for (int r = 0; r < count; r++) {
          System.arraycopy(limb, k * rows[i + r], into[r], column, k);
        }
      }
      for (int r = count; r < 64; r++) {
        Arrays.fill(into[r], column, column + k, 0);
      }
    }
  }

  /** Makes room for a pass over at most so many words, and returns its columns. */
  private int reserve(int words) {
    int columns = Math.min(words, COLUMNS / k) * k;
    if (matrices[0].length < columns) {
      matrices = new long[Long.SIZE][columns];
    }
    return columns;
  }

  /** Swaps the off-diagonal halves, then quarters and so on, as far as the wanted words need it. */
  private void transpose(int columns, int wanted) {
    long mask = 0xffffffffL;
    for (int half = 32; half > 0; half >>= 1, mask ^= mask << half) {
      for (int block = 0; block < wanted; block += 2 * half) {
        for (int r = block; r < block + half; r++) {
          swap(matrices[r], matrices[r + half], half, mask, columns);
        }
      }
    }
  }

  private static void swap(long[] a, long[] b, int shift, long mask, int count) {
    for (int i = 0; i < count; i++) {
      long x = a[i];
      long y = b[i];
      long differing = ((x >>> shift) ^ y) & mask;
      a[i] = x ^ (differing << shift);
      b[i] = y ^ differing;
    }
  }
}
