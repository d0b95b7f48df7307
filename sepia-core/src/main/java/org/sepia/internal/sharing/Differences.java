package org.sepia.internal.sharing;

import org.sepia.internal.field.Kernels;

/**
 * A block of polynomials of degree t, evaluated at one integer after another by finite differences.
 * Each further point costs t additions, which the JIT vectorises, where interpolation would cost t
 * + 1 multiplications, which it cannot.
 */
public final class Differences {
  private final Kernels kernels;
  private final long[][] table;
  private int point;
  private int count;

  /** Works in these t + 1 blocks. */
  public Differences(Kernels kernels, long[][] table) {
    this.kernels = kernels;
    this.table = table;
  }

  /** Starts from the values at {@code first} and the t points after it, which the blocks hold. */
  public void start(int first, int polynomials) {
    point = first;
    count = polynomials;
    for (int order = 1; order < table.length; order++) {
      for (int k = table.length - 1; k >= order; k--) {
        kernels.subtractFrom(table[k - 1], table[k], count);
      }
    }
  }

  /** The values at a point, in a block that is overwritten by the next call. */
  public long[] at(int x) {
    for (; point > x; point--) {
      for (int k = table.length - 2; k >= 0; k--) {
        kernels.subtractFrom(table[k + 1], table[k], count);
      }
    }
    for (; point < x; point++) {
      for (int k = 0; k < table.length - 1; k++) {
        kernels.addTo(table[k + 1], table[k], count);
      }
    }
    return table[0];
  }
}
