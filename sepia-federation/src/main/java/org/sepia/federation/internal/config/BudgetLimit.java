package org.sepia.federation.internal.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How much privacy loss a member allows itself, over all jobs with noise.
 *
 * @param epsilon the most in any one period, or null for no limit
 */
public record BudgetLimit(@Nullable Double epsilon, Duration period) {
  public static final BudgetLimit NONE = new BudgetLimit(null, Duration.ofDays(1));
  private static final Duration LONGEST_PERIOD = Duration.ofDays(366);

  static BudgetLimit read(ConfigTable top) {
    Duration period = top.duration("budget-period").orElse(NONE.period());
    if (period.compareTo(LONGEST_PERIOD) > 0) {
      throw top.error("budget-period", "this is longer than 366 days", "shorten it");
    }
    if (!top.has("budget")) {
      if (top.has("budget-period")) {
        throw top.error("budget-period", "there is no budget", "add one, such as budget = 10");
      }
      return NONE;
    }
    double epsilon = top.decimal("budget").doubleValue();
    if (!(epsilon >= 0 && epsilon <= 1e9)) {
      throw top.error(
          "budget", "this is no total of epsilons", "give a number from 0 to 1000000000");
    }
    return new BudgetLimit(epsilon, period);
  }
}
