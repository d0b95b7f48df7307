package org.sepia.protocol;

import com.google.common.math.LongMath;
import java.util.Optional;
import org.sepia.internal.noise.LaplaceSampler;
import org.sepia.mpc.Field;

/**
 * The differential privacy of a job: discrete Laplace noise, under which the chance of a value x is
 * proportional to exp(-epsilon |x| / sensitivity).
 *
 * <p>A protocol offers it by listing {@link #EPSILON} and {@link #SENSITIVITY} among its options,
 * and opening {@code inputs.addNoise(values).openSigned()} and nothing else. It must see to it that
 * inputs which differ by the sensitivity, over all positions together, give values that differ by
 * no more. The result is then (epsilon, delta)-differentially private, with delta under 2^-40.
 */
public final class Noise {
  /** At 0 there is no noise. */
  public static final Option EPSILON =
      Option.decimal(
              "epsilon",
              "Add noise, for differential privacy: the lower, the more, and 0 for none.",
              0,
              0,
              1000)
          .sinceFormat(2, "0");

  /** The cap on one host, which input peers enforce on traffic. */
  public static final Option SENSITIVITY =
      Option.number(
              "sensitivity",
              "With epsilon, the most that one host adds to a result, over all positions.",
              1,
              1,
              1L << 48)
          .sinceFormat(2, "1");

  private final double epsilon;
  private final long sensitivity;

  private Noise(double epsilon, long sensitivity) {
    this.epsilon = epsilon;
    this.sensitivity = sensitivity;
  }

  /** A job's noise, unless its results are exact. */
  public static Optional<Noise> of(Job job) {
    double epsilon = job.getDecimal(EPSILON);
    return epsilon == 0 ? Optional.empty() : Optional.of(new Noise(epsilon, job.get(SENSITIVITY)));
  }

  /** The privacy loss of one result. */
  public double epsilon() {
    return epsilon;
  }

  /** The difference between inputs that the noise hides. */
  public long sensitivity() {
    return sensitivity;
  }

  /** Of the noise on each value. Its mean is 0. */
  public double standardDeviation() {
    return 1 / (Math.sqrt(2) * StrictMath.sinh(epsilon / sensitivity / 2));
  }

  /**
   * A field for values from -max to max with this noise on them.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Field field(long max) {
    long noise = new LaplaceSampler(epsilon, sensitivity).max();
    return Field.holding(LongMath.saturatedMultiply(2, LongMath.saturatedAdd(max, noise)));
  }
}
