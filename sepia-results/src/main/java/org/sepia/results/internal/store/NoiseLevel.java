package org.sepia.results.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;

/**
 * The mark of a noisy result, as scripts read it.
 *
 * @param standardDeviation of the discrete Laplace noise on each value, to three digits
 */
public record NoiseLevel(double epsilon, double standardDeviation) {
  public static Optional<NoiseLevel> of(Job job) {
    return Noise.of(job)
        .map(noise -> new NoiseLevel(noise.epsilon(), rounded(noise.standardDeviation())));
  }

  /** From stored {@link JobTerms#terms}. */
  public static Optional<NoiseLevel> of(Map<String, String> terms) {
    String epsilon = terms.get(Noise.EPSILON.name());
    return epsilon == null
        ? Optional.empty()
        : of(
            Job.of(2, Bounds.vector(1, 1))
                .with(Noise.EPSILON, epsilon)
                .with(Noise.SENSITIVITY, terms.getOrDefault(Noise.SENSITIVITY.name(), "1")));
  }

  /** From a stored {@link ResultDocument}. */
  public static Optional<NoiseLevel> in(JsonNode document) {
    return Optional.ofNullable(document.get("noise"))
        .map(noise -> Json.parse(noise.toString(), NoiseLevel.class));
  }

  /** To three digits. */
  public static double rounded(double value) {
    return new BigDecimal(value, new MathContext(3)).doubleValue();
  }

  /** A number to three digits, for people. */
  public static String spell(double value) {
    return Math.abs(value) >= 1000
        ? String.format(Locale.ROOT, "%,d", Math.round(value))
        : new BigDecimal(value, new MathContext(3))
            .setScale(6, RoundingMode.HALF_EVEN)
            .stripTrailingZeros()
            .toPlainString();
  }

  /** The least whole number that one value's noise reaches with no more than this chance. */
  public long reach(double chance) {
    // P(noise >= k) = q^k / (1 + q), and the variance is 2 q / (1 - q)^2. With r = 1 / q - 1:
    double variance = standardDeviation * standardDeviation;
    double r = (1 + Math.sqrt(1 + 2 * variance)) / variance;
    return Math.max(1, (long) Math.ceil(-Math.log(chance * (1 + 1 / (1 + r))) / Math.log1p(r)));
  }

  /** A clause for people. */
  public String clause() {
    return "standard deviation %s on each value, for epsilon %s"
        .formatted(
            spell(standardDeviation),
            BigDecimal.valueOf(epsilon).stripTrailingZeros().toPlainString());
  }
}
