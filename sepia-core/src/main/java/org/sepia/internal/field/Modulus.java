package org.sepia.internal.field;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import org.sepia.mpc.Field;

/** Arithmetic on single elements of a field, each a {@code long} from 0 to p - 1. */
public final class Modulus {
  private final long p;

  /** 1 / p modulo R, where R is 2^64. */
  private final long inverse;

  private final long r;
  private final long rSquared;

  /** The arithmetic of this field. */
  public Modulus(Field field) {
    p = field.modulus();
    long x = p;
    for (int correctBits = 3; correctBits < Long.SIZE; correctBits *= 2) {
      x *= 2 - p * x; // Newton's iteration
    }
    inverse = x;
    r = Long.remainderUnsigned(-p, p);
    long square = r;
    for (int i = 0; i < Long.SIZE; i++) {
      square = add(square, square);
    }
    rSquared = square;
  }

  /**
   * A constant prepared for Shoup's multiplication: x c - floor(x quotient / R) p is congruent to x
   * c, and lies from 0 to (1 + x / R) p.
   *
   * @param value the constant c, from -p/2 to p/2 so that its quotient fits a signed word
   * @param quotient floor(c R / p)
   */
  public record Factor(long value, long quotient) {}

  /** The prime. */
  public long p() {
    return p;
  }

  long inverse() {
    return inverse;
  }

  /** R mod p: the factor that turns a {@link #scaledProduct} into the product. */
  public long productScale() {
    return r;
  }

  /** The element congruent to any number. */
  public long reduce(long number) {
    return number >= 0 && number < p ? number : Math.floorMod(number, p);
  }

  /** a + b. */
  public long add(long a, long b) {
    return lift(a + b - p, p);
  }

  /** a - b. */
  public long subtract(long a, long b) {
    return lift(a - b, p);
  }

  /** a b. */
  public long multiply(long a, long b) {
    return scaledProduct(scaledProduct(a, b), rSquared);
  }

  /** a b / R, which is half the work of a b. */
  public long scaledProduct(long a, long b) {
    return lift(montgomery(a, b, p, inverse), p);
  }

  /** 1 / a, for a other than 0. */
  public long invert(long a) {
    checkArgument(a != 0, "Zero has no inverse.");
    long result = 1;
    for (long exponent = p - 2, base = a; exponent != 0; exponent >>= 1) {
      result = (exponent & 1) != 0 ? multiply(result, base) : result;
      base = multiply(base, base);
    }
    return result;
  }

  /** The inverses of elements other than 0, for one inversion and three products each. */
  public long[] invert(long[] elements) {
    long[] result = new long[elements.length];
    long running = 1;
    for (int i = 0; i < elements.length; i++) {
      result[i] = running;
      running = multiply(running, elements[i]);
    }
    running = invert(running);
    for (int i = elements.length - 1; i >= 0; i--) {
      result[i] = multiply(result[i], running);
      running = multiply(running, elements[i]);
    }
    return result;
  }

  /** See {@link Arithmetic#weights}. */
  public long[] weights(long[] points, long x) {
    long[] numerators = new long[points.length];
    long[] denominators = new long[points.length];
    for (int k = 0; k < points.length; k++) {
      checkPoint(points[k]);
      numerators[k] = 1;
      denominators[k] = 1;
      for (int j = 0; j < points.length; j++) {
        if (j != k) {
          numerators[k] = multiply(numerators[k], subtract(x, points[j]));
          denominators[k] = multiply(denominators[k], subtract(points[k], points[j]));
        }
      }
    }
    long[] inverses = invert(denominators);
    Arrays.setAll(numerators, k -> multiply(numerators[k], inverses[k]));
    return numerators;
  }

  /** Refuses a field in which a privacy peer's point would be 0 or another's. */
  public void checkPoint(long point) {
    checkArgument(
        point < p,
        "GF(%s) is too small for %s privacy peers: the prime must be larger than their number.",
        p,
        point);
  }

  /**
   * floor(c R / p), from c R mod p: c R = quotient p + remainder, and modulo R the left vanishes.
   */
  public long quotient(long remainder) {
    return -remainder * inverse;
  }

  /** An element, prepared for multiplying many others by it. */
  public Factor factor(long c) {
    return new Factor(c > p / 2 ? c - p : c, quotient(multiply(c, r)));
  }

  /** Each of these elements as a {@link #factor}. */
  public Factor[] factors(long... constants) {
    return Arrays.stream(constants).mapToObj(this::factor).toArray(Factor[]::new);
  }

  /** x + p if x is negative, else x; without a branch, whose timing would depend on a share. */
  public static long lift(long x, long p) {
    return x + (-(x >>> 63) & p); // AVX2 has no arithmetic shift of whole words
  }

  /**
   * A number congruent to a b / R, between -p and p. The multiple of p that is subtracted has the
   * same low word as a b, so the high words alone give the exact quotient.
   */
  static long montgomery(long a, long b, long p, long inverse) {
    long low = a * b;
    long multiple = low * inverse;
    return Math.multiplyHigh(a, b) - Math.multiplyHigh(multiple, p);
  }
}
