package org.sepia.mpc;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import com.google.errorprone.annotations.Immutable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The integers modulo a prime p below 2^62. Secrets live in a field, and all arithmetic on them
 * wraps around at p, so a protocol picks its field from the largest value it can reach.
 *
 * <p>Smaller is faster: an element travels in as few bytes as p needs, and a comparison costs in
 * proportion to the bits of p. The factories choose a prime whose shape suits the work.
 */
@Immutable
public final class Field {
  private static final int MAX_BITS = 62;

  /** The factories stay above this, so that their fields serve any number of privacy peers. */
  private static final long SMALLEST = 250;

  /** The largest prime of each length so far sought: every submission chooses its fields anew. */
  private static final Map<Integer, Long> PRIME_BELOW = new ConcurrentHashMap<>();

  private static final Map<Long, Field> FOR_EQUALITY = new ConcurrentHashMap<>();

  private final long modulus;

  private Field(long modulus) {
    this.modulus = modulus;
  }

  /**
   * The field with this modulus, which must exceed the number of privacy peers.
   *
   * @throws IllegalArgumentException unless it is a prime from 5 to 2^62
   */
  public static Field of(long prime) {
    checkArgument(
        prime >= 5 && prime < 1L << MAX_BITS && LongMath.isPrime(prime),
        "A field's modulus must be a prime from 5 to 2^62, and %s is not.",
        prime);
    return new Field(prime);
  }

  /**
   * A field for sums and products that reach at most {@code max}: about the largest whose elements
   * take no more bytes than {@code max} does.
   */
  public static Field holding(long max) {
    checkMax(max);
    for (int bits : new int[] {8, 16, 24, 31, 32, 40, 48, 56, 61, 62}) {
      if (primeBelow(bits) > max) {
        return new Field(primeBelow(bits));
      }
    }
    throw tooLarge(max);
  }

  /**
   * The cheapest field for {@link SecretVector#lessThanBounded} on values up to {@code max}. Its
   * prime is above twice that, and just under a power of two, where a string of random bits is
   * almost always a field element.
   */
  public static Field forComparison(long max) {
    checkMax(max);
    for (int bits = 8; bits <= MAX_BITS; bits++) {
      if (primeBelow(bits) / 2 >= max) {
        return new Field(primeBelow(bits));
      }
    }
    throw tooLarge(max);
  }

  /**
   * The cheapest field for {@link SecretVector#equal} on values up to {@code max}: p - 1 is short
   * and has at most three one-bits.
   */
  public static Field forEquality(long max) {
    checkMax(max);
    return FOR_EQUALITY.computeIfAbsent(max, Field::seekForEquality);
  }

  private static Field seekForEquality(long max) {
    long floor = Math.max(max, SMALLEST);
    // Each cost l + k - 2 in turn, where p - 1 has l bits of which k are ones.
    for (int cost = 8; cost <= MAX_BITS + 1; cost++) {
      for (int ones = 3; ones >= 1; ones--) {
        int bits = cost + 2 - ones;
        if (bits <= MAX_BITS && 1L << bits > floor) {
          long prime = sparsePrime(1L << (bits - 1), ones - 1, floor);
          if (prime != 0) {
            return new Field(prime);
          }
        }
      }
    }
    return holding(max);
  }

  /** The least prime above {@code floor} that is 1 + {@code high} + so many lower bits, or 0. */
  private static long sparsePrime(long high, int moreOnes, long floor) {
    if (moreOnes == 0) {
      return high + 1 > floor && LongMath.isPrime(high + 1) ? high + 1 : 0;
    }
    for (long bit = 2; bit < Long.lowestOneBit(high); bit <<= 1) {
      long prime = sparsePrime(high | bit, moreOnes - 1, floor);
      if (prime != 0) {
        return prime;
      }
    }
    return 0;
  }

  private static long primeBelow(int bits) {
    return PRIME_BELOW.computeIfAbsent(bits, Field::seekPrimeBelow);
  }

  private static long seekPrimeBelow(int bits) {
    long candidate = (1L << bits) - 1;
    while (!LongMath.isPrime(candidate)) {
      candidate -= 2;
    }
    return candidate;
  }

  private static void checkMax(long max) {
    checkArgument(
        max >= 0,
        "A field's largest value cannot be negative, as %s is. Has it overflowed? See Math.multiplyExact.",
        max);
  }

  private static IllegalArgumentException tooLarge(long max) {
    return new IllegalArgumentException(
        "Values up to " + max + " need a field of more than 62 bits. Lower the job's bounds.");
  }

  /** The prime p. */
  public long modulus() {
    return modulus;
  }

  /** The length l of p in bits. */
  public int bits() {
    return Long.SIZE - Long.numberOfLeadingZeros(modulus);
  }

  /** The bytes one element takes on the wire. */
  public int bytes() {
    return (bits() + 7) / 8;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Field field && field.modulus == modulus;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(modulus);
  }

  @Override
  public String toString() {
    return "GF(" + modulus + ")";
  }
}
