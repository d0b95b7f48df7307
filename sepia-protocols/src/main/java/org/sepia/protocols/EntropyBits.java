package org.sepia.protocols;

import static org.sepia.protocols.WordEvents.bitsOf;

import java.math.BigInteger;
import java.util.List;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/**
 * The entropy of secret bins in bits, computed on shares: Shannon's for q = 1, and otherwise
 * Rényi's, (q log S - log sigma) / (q - 1), of which the Tsallis entropy is a function.
 */
final class EntropyBits {
  private static final int FRACTION_BITS = 16;

  /**
   * A bound on the error before rounding: three logarithms, or two and a quotient, of one unit
   * each.
   */
  static final double ERROR = Math.scalb(1.0, 2 - FRACTION_BITS);

  /** Further bits, with which a step is a whole number of units to 1 part in 10^8. */
  private static final int STEP_BITS = 24;

  private static final Field FIELD = Field.holding(1L << 60);

  private EntropyBits() {}

  /**
   * The size of the steps in which an entropy is opened, which are the finest for a precision of 0.
   */
  static double step(double precision) {
    return precision > 0 ? precision : Math.scalb(1.0, -FRACTION_BITS);
  }

  /** Opens whether all bins are 0, and the entropy as the nearest number of steps. Nothing else. */
  static long[] open(SecretVector bins, long maxBin, BigInteger maxSum, int q, double precision) {
    Engine engine = bins.engine();
    SecretWords total;
    SecretVector scaled;
    if (q == 1) {
      // H = log S - (the sum of x log x) / S.
      SecretWords logs = bins.toWords(bitsOf(maxBin)).log2(FRACTION_BITS);
      SecretWords sums =
          Residues.words(
              bins,
              maxSum.shiftLeft(logs.width()),
              x -> engine.concat(List.of(x.sum(), x.dot(logs.toField(x.field())))));
      total = sums.slice(0, 1).bits(0, maxSum.bitLength() + 1);
      SecretWords divisor = total.or(total.isZero());
      List<SecretVector> terms =
          engine.together(
              () -> divisor.log2(FRACTION_BITS).toField(FIELD),
              () -> sums.slice(1, 2).divide(divisor, logs.width()).toField(FIELD));
      scaled = terms.get(0).minus(terms.get(1));
    } else {
      SecretWords sums =
          Residues.words(
              bins, maxSum.pow(q), x -> engine.concat(List.of(x.sum(), sumOfPowers(x, q))));
      total = sums.slice(0, 1);
      scaled = sums.log2(FRACTION_BITS).toField(FIELD).times(new long[] {q, -1}).sum();
    }
    long step =
        Math.round(Math.scalb(step(precision) * Math.max(1, q - 1), FRACTION_BITS + STEP_BITS));
    SecretVector steps = scaled.shiftLeft(STEP_BITS).plus(step / 2).divide(step);
    return engine.concat(List.of(total.isZero().toField(FIELD), steps)).openSigned();
  }

  /** sigma. */
  static SecretVector sumOfPowers(SecretVector x, int q) {
    SecretVector half = x.pow(q / 2);
    return half.dot(q % 2 == 0 ? half : half.times(x));
  }
}
