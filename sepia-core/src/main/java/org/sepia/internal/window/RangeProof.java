package org.sepia.internal.window;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.sepia.internal.field.Kernels;
import org.sepia.protocol.Column;

/**
 * How an input peer shows that each value of a column is from 0 to max: it also shares the value's
 * digits, and the privacy peers check that every digit is below the base B.
 *
 * <p>The weights make the range exact for any max. If H &gt; B - 1 is the largest value left, a
 * digit of weight G = (H + 1) / B leaves a rest from 0 to H - G (B - 1). The last rest is not
 * shared but derived; where its limit is under B - 1, it is checked a second time, shifted up by
 * the difference.
 *
 * <p>In base 2 the check is d (d - 1) = 0. In a larger base the input peer also shares how often
 * each digit occurs, and the check is a {@link DigitLookup}.
 */
final class RangeProof {
  private static final int MAX_DIGIT_BITS = 16;

  private final Column column;
  private final int base;
  private final long[] weights;

  /** By how much the last rest's limit is under B - 1. */
  private final long shift;

  private RangeProof(Column column, int base) {
    this.column = column;
    this.base = base;
    LongStream.Builder found = LongStream.builder();
    long left = column.max();
    while (isNeeded() && left > base - 1) {
      long weight = (left + 1) / base;
      found.add(weight);
      left -= weight * (base - 1);
    }
    weights = found.build().toArray();
    shift = base - 1 - left;
  }

  /** The cheapest proof for a column, counting an element shared like one multiplied. */
  static RangeProof of(Column column) {
    return IntStream.rangeClosed(1, MAX_DIGIT_BITS)
        .mapToObj(bits -> new RangeProof(column, 1 << bits))
        .filter(proof -> proof.base == 2 || (proof.isNeeded() && proof.lookupError() < 1.0 / 256))
        .min(Comparator.comparingDouble(RangeProof::cost))
        .orElseThrow();
  }

  /** False for a column in which every field element is allowed. */
  boolean isNeeded() {
    return column.max() < column.field().modulus() - 1;
  }

  private double cost() {
    return witnessLength() + (base == 2 ? 0 : 1.5 * digitCount() * repetitions());
  }

  private double lookupError() {
    double p = column.field().modulus();
    return p <= 2 * base ? 1 : (digitCount() + base + 1.0) / (p - base);
  }

  /** How often the check is made. */
  int repetitions() {
    return base == 2 ? Soundness.repetitions(column.field()) : Soundness.repetitions(lookupError());
  }

  int base() {
    return base;
  }

  /** How many digits are checked. */
  long digitCount() {
    return (weights.length + (shift > 0 ? 2L : 1L)) * column.length();
  }

  /** How many elements the input peer shares beside the column. */
  long witnessLength() {
    return (long) weights.length * column.length() + (base == 2 ? 0 : base);
  }

  /** The digits of these values, place after place, and then in a larger base their counts. */
  long[] witness(long[] values) {
    int n = values.length;
    long[] witness = new long[Math.toIntExact(witnessLength())];
    long[] counts = new long[base];
    for (int i = 0; witness.length > 0 && i < n; i++) {
      long rest = values[i];
      for (int place = 0; place < weights.length; place++) {
        long digit = Math.min(base - 1, rest / weights[place]);
        witness[place * n + i] = digit;
        counts[(int) digit]++;
        rest -= digit * weights[place];
      }
      counts[(int) rest & (base - 1)]++;
      if (shift > 0) {
        counts[(int) (rest + shift) & (base - 1)]++;
      }
    }
    if (base > 2) {
      System.arraycopy(counts, 0, witness, weights.length * n, base);
    }
    return witness;
  }

  /** Shares of all the digits to check, from shares of the column and of its witness. */
  long[] digits(Kernels kernels, long[] values, long[] witness) {
    int n = values.length;
    int shared = weights.length * n;
    long[] digits = new long[Math.toIntExact(digitCount())];
    System.arraycopy(witness, 0, digits, 0, shared);
    long[] rest = values.clone();
    long[] term = new long[n];
    for (int place = 0; place < weights.length; place++) {
      kernels.scale(kernels.modulus().factor(weights[place]), witness, place * n, term, 0, n);
      kernels.subtract(rest, term, rest);
    }
    System.arraycopy(rest, 0, digits, shared, n);
    if (shift > 0) {
      System.arraycopy(kernels.add(rest, shift, rest), 0, digits, shared + n, n);
    }
    return digits;
  }

  /** Shares of how often each digit is said to occur. */
  long[] counts(long[] witness) {
    return Arrays.copyOfRange(witness, witness.length - base, witness.length);
  }
}
