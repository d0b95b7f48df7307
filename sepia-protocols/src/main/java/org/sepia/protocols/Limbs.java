package org.sepia.protocols;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;

/** Keys wider than a field, as several elements: their digits in some base, lowest first. */
final class Limbs {
  /** Pairs of keys are compared in batches of at most this many limbs. */
  private static final int LIMBS_AT_ONCE = 1 << 22;

  private Limbs() {}

  /** How many digits in this base a key of so many bits needs. */
  static int count(int bits, long base) {
    return IntMath.divide(bits, LongMath.log2(base, RoundingMode.FLOOR), RoundingMode.CEILING);
  }

  /** One array for each digit, with the numbers in the given slots and 0 in the others. */
  static List<long[]> split(@Nullable BigInteger[] numbers, int count, long base) {
    long[][] limbs = new long[count][numbers.length];
    for (int slot = 0; slot < numbers.length; slot++) {
      BigInteger rest = numbers[slot];
      for (int limb = 0; rest != null && rest.signum() > 0; limb++) {
        BigInteger[] divided = rest.divideAndRemainder(BigInteger.valueOf(base));
        limbs[limb][slot] = divided[1].longValue();
        rest = divided[0];
      }
    }
    return List.of(limbs);
  }

  /** The number with these digits. */
  static BigInteger join(long[] limbs, long base) {
    BigInteger number = BigInteger.ZERO;
    for (int limb = limbs.length - 1; limb >= 0; limb--) {
      number = number.multiply(BigInteger.valueOf(base)).add(BigInteger.valueOf(limbs[limb]));
    }
    return number;
  }

  /** The same numbers in base 2^(l - 1). */
  static List<SecretVector> ofBits(SecretBits bits) {
    return Lists.partition(bits.bits(), bits.bit(0).field().bits() - 1).stream()
        .map(some -> SecretBits.of(some).value())
        .toList();
  }

  /** For each k, whether the keys in the rows {@code left[k]} and {@code right[k]} are equal. */
  static SecretVector equal(List<SecretVector> limbs, int[] left, int[] right) {
    int batch = Math.max(1, LIMBS_AT_ONCE / limbs.size());
    List<SecretVector> results = new ArrayList<>();
    int from = 0;
    do {
      int to = (int) Math.min(left.length, (long) from + batch);
      int[] a = Arrays.copyOfRange(left, from, to);
      int[] b = Arrays.copyOfRange(right, from, to);
      results.add(zeroIfAllZero(limbs.stream().map(x -> x.at(a).minus(x.at(b))).toList()).isZero());
      from = to;
    } while (from < left.length);
    return limbs.get(0).engine().concat(results);
  }

  /** For each row but the last, whether the next has the same key. */
  static SecretVector equalsNext(List<SecretVector> limbs) {
    int rows = limbs.get(0).length();
    return equal(limbs, IntStream.range(0, rows - 1).toArray(), IntStream.range(1, rows).toArray());
  }

  /**
   * If v is not a square, x^2 - v y^2 is zero only where both x and y are. So one multiplication
   * folds two limbs into one, exactly, and Fermat's test is needed once.
   */
  static SecretVector zeroIfAllZero(List<SecretVector> limbs) {
    Engine engine = limbs.get(0).engine();
    int n = limbs.get(0).length();
    long v = nonSquare(limbs.get(0).field());
    SecretVector rest = engine.concat(limbs).wrapping();
    for (int count = limbs.size(); count > 1; count -= count / 2) {
      int half = count / 2 * n;
      SecretVector x = rest.slice(0, half);
      SecretVector y = rest.slice(half, 2 * half);
      SecretVector folded = engine.sumOfProducts(List.of(x, y), List.of(x, y.times(-v)));
      rest = engine.concat(List.of(folded, rest.slice(2 * half, rest.length())));
    }
    return rest;
  }

  /** The least element that fails Euler's criterion. */
  private static long nonSquare(Field field) {
    BigInteger p = BigInteger.valueOf(field.modulus());
    long v = 2;
    while (BigInteger.valueOf(v).modPow(p.shiftRight(1), p).equals(BigInteger.ONE)) {
      v++;
    }
    return v;
  }
}
