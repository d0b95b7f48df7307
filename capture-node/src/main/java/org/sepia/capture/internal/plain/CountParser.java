package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;

/** Reads a non-negative integer in the spellings that spreadsheets give it. */
final class CountParser {
  static final int LONGEST = 64;
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  /** Bounded digits and exponent keep {@link BigDecimal} cheap whatever the file holds. */
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d+([.,]\\d*)?|[.,]\\d+)([eE][+-]?\\d{1,3})?");

  /** 1.200 is twelve hundred in Berlin and a fraction in Boston; 1,200 is the reverse. */
  private static final Pattern TWO_READINGS = Pattern.compile("\\+?[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern GROUPED =
      Pattern.compile(
          "([+-]?[1-9]\\d{0,2}([.,'\u2019 \u00a0\u202f])\\d{3}(?:\\2\\d{3})*)((?!\\2)[.,]\\d+)?");

  private static final Pattern MISSING =
      Pattern.compile("(?i)#?(n/?a|nan|null|none|nil|inf|infinity|true|false)|#.*[!?]|[-?]+");

  private CountParser() {}

  /** Whether the cell is written as a number, be it one that {@link #parse} refuses. */
  static boolean isNumber(String cell) {
    return !cell.isEmpty()
        && (DIGITS.matchesAllOf(cell)
            || (cell.length() <= LONGEST
                && (DECIMAL.matcher(cell).matches() || GROUPED.matcher(cell).matches())));
  }

  /** Whether the cell is what a program writes where it has no number, and so is no heading. */
  static boolean isMissing(String cell) {
    return MISSING.matcher(cell).matches();
  }

  static boolean hasTwoReadings(String cell) {
    return TWO_READINGS.matcher(cell).matches();
  }

  /** Reads a cell, which is the one at {@code index} in {@code line}. */
  static long parse(String cell, TextLine line, int index) throws BadInputException {
    if (cell.isEmpty()) {
      throw new BadInputException(line.place(index), "the cell is empty", "write 0 for none");
    }
    if (cell.length() <= 18 && DIGITS.matchesAllOf(cell)) {
      return Long.parseLong(cell);
    }
    String problem = "is above 2^62";
    if (!isNumber(cell)) {
      problem = "is not a number";
    } else if (hasTwoReadings(cell)) {
      throw new BadInputException(
          line.place(index),
          quote(cell) + " could have a thousands separator or a decimal mark",
          "write it with digits only");
    } else if (cell.length() <= LONGEST) {
      BigDecimal value = decimal(cell);
      if (value.signum() < 0) {
        problem = "is negative";
      } else if (value.stripTrailingZeros().scale() > 0) {
        problem = "is a fraction";
      } else if (value.compareTo(BigDecimal.valueOf(PlainText.LARGEST)) <= 0) {
        return value.longValueExact();
      }
    }
    throw new BadInputException(
        line.place(index),
        quote(cell) + " " + problem,
        "write a whole number from 0 to " + PlainText.LARGEST);
  }

  /** Of a cell that {@link #isNumber}, and has one reading. */
  static BigDecimal decimal(String cell) {
    Matcher grouped = GROUPED.matcher(cell);
    String ungrouped = cell;
    if (grouped.matches()) {
      String fraction = grouped.group(3) == null ? "" : grouped.group(3);
      ungrouped = grouped.group(1).replace(grouped.group(2), "") + fraction;
    }
    return new BigDecimal(ungrouped.replace(',', '.'));
  }
}
