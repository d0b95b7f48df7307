package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import org.sepia.mpc.Field;

/**
 * One vector that {@link Inputs#openTo} can hand to an input peer, and that no other peer can read.
 * It adds as many elements to each submission, and to the result for each peer that gets one.
 *
 * @param field the field it is computed in
 * @param length how many values it has
 */
public record PrivateOutput(Field field, int length) {
  /** Checks the length. */
  public PrivateOutput {
    checkArgument(length >= 1, "A private output needs at least one value, not %s.", length);
  }
}
