package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Field;

/**
 * One vector that each input peer shares. In a verified job the privacy peers check that every
 * value is within its range, at no effort to the protocol.
 *
 * @param field the field it is shared in
 * @param length how many values it has
 * @param max the largest value allowed
 * @param ranges the range of each position, or null if all are from 0 to {@code max}
 */
public record Column(Field field, int length, long max, @Nullable Bounds ranges) {
  /** Checks that the values fit the field. */
  public Column {
    checkArgument(length >= 1, "A column needs at least one value, not %s.", length);
    long min = ranges == null ? 0 : ranges.min();
    checkArgument(
        max >= min && max < field.modulus(), "Values up to %s do not fit %s.", max, field);
    checkArgument(
        Math.max(max, 0) - min < field.modulus(),
        "Values from %s to %s do not fit %s.",
        min,
        max,
        field);
    checkArgument(
        ranges == null || (ranges.length() == length && ranges.max() == max),
        "A column's length and largest value must be those of its ranges.");
    ranges = ranges != null && min == 0 && ranges.isUniform() ? null : ranges;
  }

  /** So many values, each from 0 to {@code max}. */
  public Column(Field field, int length, long max) {
    this(field, length, max, null);
  }

  /**
   * A vector within these bounds, which are often the job's. {@link Protocol#share} gives a
   * negative value -x as it is, and in {@link Protocol#compute} it is the field element p - x.
   */
  public Column(Field field, Bounds ranges) {
    this(field, ranges.length(), ranges.max(), ranges);
  }
}
