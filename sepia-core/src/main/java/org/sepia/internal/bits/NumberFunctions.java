package org.sepia.internal.bits;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.BigIntegerMath;
import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Division, roots, logarithms and powers of unsigned numbers, a binary digit at a time. */
public final class NumberFunctions {
  /** The most fraction bits of a logarithm or a power; their constants come from doubles. */
  private static final int MAX_FRACTION_BITS = 40;

  /** Bits beyond the result's, which keep the rounding errors of all steps under an eighth. */
  private static final int GUARD_BITS = 10;

  private final Circuit circuit;

  /** The functions on a circuit's elements. */
  public NumberFunctions(Circuit circuit) {
    this.circuit = circuit;
  }

  /** Refuses more fraction bits than the functions are good for. */
  public static void checkFractionBits(int bits) {
    checkArgument(
        bits >= 0 && bits <= MAX_FRACTION_BITS,
        "There can be 0 to %s fraction bits, not %s.",
        MAX_FRACTION_BITS,
        bits);
  }

  /** x - y where that is not negative, and x elsewhere; above its bits, whether it was not. */
  private long[][] subtractIfFits(long[][] x, long[][] y) {
    long[][] difference = circuit.subtract(x, y);
    long[] less = difference[difference.length - 1];
    return Circuit.join(
        circuit.select(less, x, circuit.window(difference, 0, x.length)), circuit.not(less));
  }

  /** x / y rounded down, which must be below 2^width. Long division. */
  public long[][] divide(long[][] x, long[][] y, int width) {
    long[][] quotient = new long[width][];
    long[][] rest = circuit.window(x, width, y.length);
    for (int place = width - 1; place >= 0; place--) {
      long[][] step = subtractIfFits(Circuit.join(circuit.window(x, place, 1), rest), y);
      quotient[place] = step[step.length - 1];
      rest = circuit.window(step, 0, y.length);
    }
    return quotient;
  }

  /**
   * x / d rounded down, as wide as x. With 2^s at least d 2^width, it is x ceil(2^s / d) / 2^s
   * rounded down (Granlund and Montgomery, 1994).
   */
  public long[][] divide(long[][] x, long divisor) {
    int shift = x.length + LongMath.log2(divisor, RoundingMode.CEILING);
    BigInteger factor =
        BigIntegerMath.divide(
            BigInteger.ONE.shiftLeft(shift), BigInteger.valueOf(divisor), RoundingMode.CEILING);
    int width = x.length + factor.bitLength();
    List<long[][]> terms =
        IntStream.range(0, factor.bitLength())
            .filter(factor::testBit)
            .mapToObj(place -> circuit.window(x, -place, width))
            .toList();
    return circuit.window(circuit.sum(terms, width), shift, x.length);
  }

  /**
   * The square root rounded down. Each digit of the root r takes 4r + 1 off the rest, if it can.
   */
  public long[][] sqrt(long[][] x) {
    long[][] root = {};
    long[][] rest = {};
    for (int place = (x.length - 1) & ~1; place >= 0; place -= 2) {
      long[][] step =
          subtractIfFits(
              Circuit.join(circuit.window(x, place, 2), rest),
              Circuit.join(new long[][] {circuit.one(), circuit.zero()}, root));
      root = Circuit.join(circuit.window(step, step.length - 1, 1), root);
      rest = circuit.window(step, 0, root.length + 1);
    }
    return root;
  }

  /** log2(1 + 2^-k), in units of 2^-precision. */
  private static BigInteger logOfFactor(int k, int precision) {
    return BigInteger.valueOf(
        Math.round(
            Math.scalb(StrictMath.log1p(Math.scalb(1.0, -k)) / StrictMath.log(2), precision)));
  }

  /**
   * log2(x) in units of 2^-f, off by less than one, and 0 for 0. x is shifted until it reads as a
   * number m from 1 to 2. That is multiplied by 1 + 2^-k, a shift and an addition, for each k that
   * leaves it below 2. In the end it is all but 2, so log2(m) is 1 less the factors' logarithms.
   */
  public long[][] log2(long[][] x, int f) {
    int precision = f + GUARD_BITS;
    int stages = IntMath.log2(x.length, RoundingMode.CEILING);
    long[][] exponent = new long[stages][];
    long[][] m = circuit.window(x, 0, 1 << stages);
    for (int stage = stages - 1; stage >= 0; stage--) {
      int shift = 1 << stage;
      int kept = Math.min(m.length, precision + shift);
      exponent[stage] = circuit.any(circuit.window(m, m.length - shift, shift));
      m =
          circuit.select(
              exponent[stage],
              circuit.window(m, m.length - kept, kept),
              circuit.window(m, m.length - kept - shift, kept));
    }
    long[] positive = m[m.length - 1];
    m = circuit.window(m, m.length - precision - 1, precision + 1);
    int width = precision + stages + 1;
    List<long[][]> terms = new ArrayList<>();
    BigInteger offset = BigInteger.ONE.shiftLeft(precision).setBit(GUARD_BITS - 1);
    for (int k = 1; k <= f + 3; k++) {
      long[][] product = circuit.add(m, circuit.window(m, k, m.length));
      long[] skipped = product[m.length];
      m = circuit.select(skipped, m, circuit.window(product, 0, m.length));
      terms.add(circuit.constant(skipped, logOfFactor(k, precision), width));
      offset = offset.subtract(logOfFactor(k, precision));
    }
    terms.add(circuit.window(exponent, -precision, width));
    terms.add(circuit.constant(circuit.one(), offset, width));
    long[][] log = circuit.window(circuit.sum(terms, width), GUARD_BITS, width - GUARD_BITS);
    return circuit.select(positive, log, new long[0][]);
  }

  /**
   * 2^(x / 2^f) rounded down, and short by less than 2^-f of itself, if it fits the width. The
   * reverse of {@link #log2}: the fraction is spent on the logarithms of the same factors.
   */
  public long[][] exp2(long[][] x, int f, int width) {
    int precision = f + GUARD_BITS;
    long[][] rest = circuit.window(x, -GUARD_BITS, precision);
    long[][] m =
        circuit.constant(circuit.one(), BigInteger.ONE.shiftLeft(precision), precision + 2);
    for (int k = 1; k <= f + 3; k++) {
      long[][] step =
          subtractIfFits(
              rest, circuit.constant(circuit.one(), logOfFactor(k, precision), precision));
      rest = circuit.window(step, 0, precision);
      long[][] more =
          circuit.select(step[precision], circuit.window(m, k, m.length - k), new long[0][]);
      m = circuit.window(circuit.add(m, more), 0, m.length);
    }
    for (int stage = 0; 1 << stage < width; stage++) {
      long[] flag = circuit.window(x, f + stage, 1)[0];
      m = circuit.select(flag, circuit.window(m, -(1 << stage), m.length + (1 << stage)), m);
    }
    return circuit.window(m, precision, width);
  }
}
