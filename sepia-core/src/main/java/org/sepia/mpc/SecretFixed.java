package org.sepia.mpc;

import java.util.function.UnaryOperator;

/**
 * A vector of secret fixed-point numbers, from {@link SecretVector#fixed}. Each is held as the
 * signed integer x 2^f, and one <i>unit</i> is 2^-f. Operands must have the same field and f; one
 * of a single element stands for that element at every position. Immutable.
 *
 * <p>Every x 2^f must stay between -p / 2 and p / 2, and every product x y 2^2f too. So {@code
 * Field.holding(1L << 61)} at f = 16 holds numbers up to 2^44, and products up to 2^28. The
 * cleartext cluster checks that, and gives the very same results. Each error is stated against the
 * exact result for the operands as they are held.
 *
 * <p>A <i>rounding</i> costs as {@link SecretVector#shiftRight}, and a sum or a choice as in {@link
 * SecretWords}. No operation opens anything but masked values, except {@link #open}.
 *
 * <p>SEPIA implements this interface, and adds to it; other code only calls it.
 */
public interface SecretFixed {
  /** f. */
  int fractionBits();

  /** The integers x 2^f. Local. */
  SecretVector scaled();

  /** <b>Reveals the numbers</b> to every privacy peer. Two rounds. */
  double[] open();

  /** Public numbers with this field and f, each to the nearest unit. Local. */
  SecretFixed constant(double... values);

  /**
   * The numbers after an operation on {@link #scaled} that keeps their scale, such as {@code sum},
   * {@code at}, {@code transpose}, {@code abs} or a product with integers. Exact.
   */
  SecretFixed map(UnaryOperator<SecretVector> operation);

  /** The sum. Exact and local. */
  SecretFixed plus(SecretFixed other);

  /** Adds a public number, to the nearest unit. Local. */
  SecretFixed plus(double constant);

  /** The difference. Exact and local. */
  SecretFixed minus(SecretFixed other);

  /** The product, to the nearest unit. One multiplication and one rounding. */
  SecretFixed times(SecretFixed other);

  /**
   * The product with a public number: both it and the result are to the nearest unit. One rounding.
   */
  SecretFixed times(double constant);

  /** As {@link SecretVector#matrixProduct}, to the nearest unit. One rounding for each result. */
  SecretFixed matrixProduct(SecretFixed other, int inner);

  /**
   * x / y towards zero, so off by less than a unit. No y may be 0. l sums and choices of l bits.
   */
  SecretFixed divide(SecretFixed divisor);

  /** 1 / x towards zero, so off by less than a unit. No x may be 0. 2f + 1 sums and choices. */
  SecretFixed reciprocal();

  /** The square root of x, 0 or more, short by less than a unit. (l + f) / 2 sums and choices. */
  SecretFixed sqrt();

  /** log2(x) of x above 0, off by less than a unit. About f + 10 sums and choices. */
  SecretFixed log2();

  /**
   * 2^x, off by less than a unit plus 2^-f of itself. x must be below l - f - 2. About 2f + 10 sums
   * and choices.
   */
  SecretFixed exp2();

  /** Whether x &lt; y, as 1 or 0. Costs as {@link SecretVector#isNegative}. */
  SecretVector lessThan(SecretFixed other);

  /** The smaller of x and y. One comparison and one multiplication. */
  SecretFixed min(SecretFixed other);

  /** The larger of x and y. One comparison and one multiplication. */
  SecretFixed max(SecretFixed other);
}
