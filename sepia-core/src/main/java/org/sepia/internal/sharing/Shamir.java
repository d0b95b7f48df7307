package org.sepia.internal.sharing;

import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Packing;
import org.sepia.mpc.Field;

/**
 * Shamir's sharing. A polynomial of degree t is fixed by its value at 0, the secret, and its values
 * at t more points. Drawing those t values uniformly gives every polynomial with that secret the
 * same chance, just as drawing coefficients would, and makes them t of the shares for free.
 */
public final class Shamir {
  private static final int BLOCK = 512;

  private Shamir() {}

  /**
   * Shares secrets with fresh randomness, as an input peer does.
   *
   * @param into one array for each privacy peer, in the order of their points 1, 2, ...
   * @param at where in each of them the packed shares start
   */
  public static void share(Field field, long[] secrets, int threshold, byte[][] into, int at) {
    Kernels kernels = new Kernels(field);
    kernels.modulus().checkPoint(into.length);
    KeyStream random = KeyStream.fresh();
    int block = Math.min(BLOCK, secrets.length);
    long[][] values = new long[threshold + 1][block];
    Differences polynomials = new Differences(kernels, values);
    for (int from = 0; from < secrets.length; from += block) {
      int count = Math.min(block, secrets.length - from);
      System.arraycopy(secrets, from, values[0], 0, count);
      for (int point = 1; point <= threshold; point++) {
        random.fill(field, values[point], count);
      }
      polynomials.start(0, count);
      for (int peer = 0; peer < into.length; peer++) {
        Packing.pack(field, polynomials.at(peer + 1), count, into[peer], at + from * field.bytes());
      }
    }
  }
}
