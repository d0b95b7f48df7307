package org.sepia.internal.noise;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/**
 * The discrete Laplace distribution, as the difference of two geometric variables.
 *
 * <p>A geometric variable has P(x) proportional to q^x, which is the product of q^(2^j) over the
 * one-bits j of x. So its binary digits are independent, and digit j is 1 with probability 1 / (1 +
 * q^-(2^j)) (Dwork, Kenthapadi, McSherry, Mironov and Naor, 2006). Here q = exp(-epsilon /
 * sensitivity).
 *
 * <p>The digits end where the tail is under 2^-precision, and their probabilities are cut to so
 * many places. With under 64 digits, a sample is within 2^(7 - precision) of the exact
 * distribution. Neighbouring inputs differ in at most k = min(sensitivity, 2^31) values, and the
 * noise on the others plays no part. So delta is at most (1 + e^epsilon) k 2^(7 - precision).
 */
public final class LaplaceSampler {
  private static final int DELTA_BITS = 40;
  private static final int MAX_DIGITS = 59;

  /** So many values are drawn at a time, which bounds the memory. */
  private static final int BATCH = 1 << 16;

  private final double epsilon;
  private final long sensitivity;
  private final int precision;
  private final int digits;

  /** Uniformly random words that nobody knows. */
  @FunctionalInterface
  public interface RandomWords {
    SecretWords next(int width, int length);
  }

  /** Throws {@link IllegalArgumentException} if the noise is too large for any field. */
  public LaplaceSampler(double epsilon, long sensitivity) {
    this.epsilon = epsilon;
    this.sensitivity = sensitivity;
    int differing = Math.min(31, LongMath.log2(sensitivity, RoundingMode.CEILING));
    precision = DELTA_BITS + 7 + differing + 1 + (int) Math.ceil(epsilon / StrictMath.log(2));
    int needed = 1;
    while (needed <= MAX_DIGITS
        && Math.scalb(epsilon / sensitivity, needed) < precision * StrictMath.log(2)) {
      needed++;
    }
    checkArgument(
        needed <= MAX_DIGITS,
        "The noise would not fit any field. Raise epsilon, or lower the sensitivity.");
    digits = needed;
  }

  /** The largest magnitude of a sample. */
  public long max() {
    return (1L << digits) - 1;
  }

  /** Independent samples, as signed values of a field. They follow from the random words alone. */
  public SecretVector sample(Engine engine, Field field, int length, RandomWords random) {
    checkArgument(
        max() < field.modulus() / 2, "The noise does not fit %s; see Noise.field.", field);
    long[] places = places();
    List<SecretVector> parts = new ArrayList<>();
    for (int from = 0; from < length; from += BATCH) {
      int count = Math.min(BATCH, length - from);
      SecretVector both = geometric(engine, places, 2 * count, random).toField(field);
      parts.add(both.slice(0, count).minus(both.slice(count, 2 * count)));
    }
    return engine.concat(parts);
  }

  /**
   * Builds each digit's coin from the last binary place of its probability to the first. A fair bit
   * either keeps the coin so far or replaces it with the place's own value b, which turns the
   * probability p into (b + p) / 2. That is one AND for each digit and place.
   */
  private SecretWords geometric(Engine engine, long[] places, int length, RandomWords random) {
    SecretWords coins = engine.words(digits, 0);
    for (long place : places) {
      SecretWords value = engine.words(digits, place);
      coins = coins.xor(value).and(random.next(digits, length)).xor(value);
    }
    return coins;
  }

  /** The binary places of the probabilities, the last first. Bit j of each belongs to digit j. */
  long[] places() {
    // Each squaring doubles the relative error, which 30 more decimal digits make up for.
    MathContext context = new MathContext(precision / 3 + 30);
    BigDecimal exponent =
        new BigDecimal(epsilon, new MathContext(15))
            .divide(BigDecimal.valueOf(sensitivity), context);
    BigDecimal odds = exp(exponent, context);
    BigDecimal scale = new BigDecimal(BigInteger.ONE.shiftLeft(precision));
    long[] places = new long[precision];
    for (int digit = 0; digit < digits; digit++) {
      BigInteger chance = scale.divide(odds.add(BigDecimal.ONE, context), context).toBigInteger();
      for (int place = 0; place < precision; place++) {
        places[place] |= (chance.testBit(place) ? 1L : 0L) << digit;
      }
      odds = odds.multiply(odds, context);
    }
    return places;
  }

  /**
   * Taylor's series for a positive x, until a term no longer counts. A double has too few places.
   */
  private static BigDecimal exp(BigDecimal x, MathContext context) {
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = BigDecimal.ONE;
    for (int n = 1; term.movePointRight(context.getPrecision()).compareTo(sum) > 0; n++) {
      term = term.multiply(x, context).divide(BigDecimal.valueOf(n), context);
      sum = sum.add(term, context);
    }
    return sum;
  }
}
