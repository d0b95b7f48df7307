package org.sepia.cli;

import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/** The range of an option that takes a number. */
final class OptionRange {
  private OptionRange() {}

  /** Refuses a value outside the range, both ends included. An option that is left out passes. */
  static void check(String option, @Nullable Number value, long min, long max)
      throws BadInputException {
    if (value != null && (value.longValue() < min || value.longValue() > max)) {
      throw new BadInputException(
          "Option " + option,
          value + " is too " + (value.longValue() < min ? "low" : "high"),
          min == max ? "give " + min : "give a number from " + min + " to " + max);
    }
  }
}
