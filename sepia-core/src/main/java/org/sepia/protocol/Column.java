package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import org.sepia.mpc.Field;

/**
 * One vector that each input peer shares. In a verified job the privacy peers check that every
 * value is from 0 to {@code max}, at no effort to the protocol.
 *
 * @param field the field it is shared in
 * @param length how many values it has
 * @param max the largest value allowed
 */
public record Column(Field field, int length, long max) {
  /** Checks that the values fit the field. */
  public Column {
    checkArgument(length >= 1, "A column needs at least one value, not %s.", length);
    checkArgument(max >= 0 && max < field.modulus(), "Values up to %s do not fit %s.", max, field);
  }
}
