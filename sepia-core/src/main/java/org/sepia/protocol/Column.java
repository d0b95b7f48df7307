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
 * @param isWords whether it is shared as {@link #words} instead, so that the field plays no part
 */
public record Column(Field field, int length, long max, @Nullable Bounds ranges, boolean isWords) {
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
    checkArgument(!isWords || ranges == null, "Words have one range for all positions.");
    ranges = ranges != null && min == 0 && ranges.isUniform() ? null : ranges;
  }

  /** So many values, each from 0 to {@code max}. */
  public Column(Field field, int length, long max) {
    this(field, length, max, null, false);
  }

  /**
   * A vector within these bounds, which are often the job's. {@link Protocol#share} gives a
   * negative value -x as it is, and in {@link Protocol#compute} it is the field element p - x.
   */
  public Column(Field field, Bounds ranges) {
    this(field, ranges.length(), ranges.max(), ranges, false);
  }

  /**
   * So many values from 0 to {@code max}, below 2^61, shared as {@link org.sepia.mpc.SecretWords}
   * as wide as that. A privacy peer holds only as much of them in memory as {@link Inputs#words} is
   * asked for. They need a job in format 2.
   */
  public static Column words(int length, long max) {
    return new Column(Field.holding(max), length, max, null, true);
  }
}
