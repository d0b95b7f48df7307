package org.sepia.federation.internal.config;

import java.math.BigDecimal;
import java.util.List;
import org.sepia.protocol.Bounds;

/** Reads a vector's {@code decimals}, {@code min-value} and {@code max-value} in format 2. */
final class ValueRanges {
  private static final BigDecimal LARGEST = BigDecimal.valueOf((1L << 62) - 1);

  private ValueRanges() {}

  /**
   * The usual bounds with those that are written down.
   *
   * @param given the keys of bounds that the job has
   */
  static Bounds read(ConfigTable job, List<String> given, Bounds usual) {
    int decimals = given.contains("decimals") ? (int) job.number("decimals", 0, 18) : 0;
    if (decimals > 0 && !job.has("max-value")) {
      throw job.error(
          "decimals", "a job with decimals has no usual largest value", "add max-value");
    }
    long[] mins =
        given.contains("min-value")
            ? limits(job, "min-value", decimals, usual.length())
            : new long[1];
    long[] maxes =
        job.has("max-value")
            ? limits(job, "max-value", decimals, usual.length())
            : new long[] {usual.max()};
    try {
      // From the widest range, so that no step on the way is an empty one.
      return usual
          .withMin(-LARGEST.longValue())
          .withMax(maxes)
          .withMin(mins)
          .withDecimals(decimals);
    } catch (IllegalArgumentException empty) {
      throw job.error(
          job.has("max-value") ? "max-value" : "min-value",
          "max-value is too low",
          "give "
              + (given.contains("min-value") ? "at least min-value, and " : "")
              + "more than 0 unless min-value is negative");
    }
  }

  private static long[] limits(ConfigTable job, String key, int decimals, int length) {
    List<BigDecimal> written = job.exactNumbers(key);
    if (written.size() != 1 && written.size() != length) {
      throw job.error(
          key,
          "%s has %s numbers, and the vector %s".formatted(key, written.size(), length),
          "give one for all positions, or one for each");
    }
    long[] limits = new long[written.size()];
    for (int i = 0; i < limits.length; i++) {
      BigDecimal scaled = written.get(i).movePointRight(decimals);
      if (scaled.stripTrailingZeros().scale() > 0) {
        throw job.error(
            key,
            "%s has more than %s decimal places"
                .formatted(written.get(i).toPlainString(), decimals),
            "round it, or raise decimals");
      }
      if (scaled.abs().compareTo(LARGEST) > 0) {
        throw job.error(
            key,
            "%s = %s is too %s"
                .formatted(key, written.get(i), scaled.signum() < 0 ? "low" : "high"),
            "keep within " + LARGEST.movePointLeft(decimals) + " of 0");
      }
      limits[i] = scaled.longValueExact();
    }
    return limits;
  }
}
