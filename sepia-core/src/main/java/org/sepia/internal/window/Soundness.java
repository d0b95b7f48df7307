package org.sepia.internal.window;

import org.sepia.mpc.Field;

/** How often a random check is repeated, so that a cheat passes with probability under 2^-40. */
final class Soundness {
  private static final int BITS = 41;

  private Soundness() {}

  /** For a check that one try of a cheat passes with at most this probability. */
  static int repetitions(double error) {
    return (int) StrictMath.ceil(BITS * StrictMath.log(2) / -StrictMath.log(error));
  }

  /** For a random linear combination times a random element: either is 0 once in p times. */
  static int repetitions(Field field) {
    return repetitions(2.0 / field.modulus());
  }
}
