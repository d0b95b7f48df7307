package org.sepia.internal.window;

import org.sepia.mpc.Field;
import org.sepia.protocol.Job;

/**
 * How often a random check is repeated, so that a cheat passes with probability under 2^-40.
 *
 * @param bits one try of all the repetitions passes with probability at most 2^-bits
 */
record Soundness(int bits) {
  /** A privacy peer that cheats can end an attempt whose coins it dislikes, and get new ones. */
  static Soundness of(Job job) {
    return new Soundness(job.isActive() ? 55 : 41);
  }

  /** For a check that one try of a cheat passes with at most this probability. */
  int repetitions(double error) {
    return (int) StrictMath.ceil(bits * StrictMath.log(2) / -StrictMath.log(error));
  }

  /** For a random linear combination times a random element: either is 0 once in p times. */
  int repetitions(Field field) {
    return repetitions(2.0 / field.modulus());
  }
}
