package org.sepia.capture.internal.sampling;

import com.google.common.primitives.Doubles;

/**
 * Steers N from the fill level of a buffer, by a PID controller and a moving average (Braun 2014,
 * equations 7.1 to 7.5).
 *
 * <p>The thesis steers N itself, with gains tuned to one buffer and one link. Here the fill level
 * is a fraction and the output is a position between the logarithms of the least and the greatest
 * N, so one set of gains serves kilobytes and megabytes alike.
 */
final class LimitController {
  private static final double TARGET = 0.25;

  /** At half full this term is -1, which outweighs any integral: the rest is kept for starts. */
  private static final double PROPORTIONAL = 4;

  private static final double INTEGRAL_PER_SECOND = 0.5;
  private static final double DERIVATIVE_SECONDS = 0.1;

  /** From one packet to the next the slope is noise, so it is taken over this time. */
  private static final double SLOPE_SECONDS = 0.05;

  private static final double ALPHA = 0.2;

  private final long least;
  private final double span;

  /** Includes the constant term, and stays within [0, 1] so that a long calm cannot wind it up. */
  private double integral = 0.5;

  private double recentError = TARGET;
  private double limit;

  LimitController(long least, long greatest) {
    this.least = least;
    span = Math.log((double) greatest / least);
    limit = greatest;
  }

  /** Takes the fill level, from 0 to 1, so many seconds after the previous one. */
  void observe(double fill, double seconds) {
    double error = TARGET - fill;
    integral = Doubles.constrainToRange(integral + INTEGRAL_PER_SECOND * error * seconds, 0, 1);
    double slope = (error - recentError) / (SLOPE_SECONDS + seconds);
    recentError += slope * seconds;
    double position = PROPORTIONAL * error + integral + DERIVATIVE_SECONDS * slope;
    double wanted = least * Math.exp(span * Doubles.constrainToRange(position, 0, 1));
    limit += ALPHA * (wanted - limit);
  }

  long limit() {
    return Math.round(limit);
  }
}
