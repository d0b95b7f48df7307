package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.sepia.internal.bits.Circuit;
import org.sepia.internal.bits.NumberFunctions;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretFixed;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** The operations on signed numbers and on shapes, the same on shares and in the clear. */
abstract class NumberOperations extends DerivedOperations {
  NumberOperations(Backend backend, Field field, long[] data, long derivation) {
    super(backend, field, data, derivation);
  }

  /** The lowest bits of each element less a public number, in two's complement. */
  abstract Words words(long less, int width);

  /** States that the elements are signed values. */
  abstract void requireSigned(String operation);

  /** The elements raised by p / 2, which takes signed values to those from 0 to p - 1. */
  private NumberOperations raised(String operation) {
    requireSigned(operation);
    return (NumberOperations) plus(field.modulus() / 2);
  }

  /** Signed values in two's complement, of l bits. */
  final Words signedWords(String operation) {
    return raised(operation).words(field.modulus() / 2, field.bits());
  }

  @Override
  public final SecretWords toWords(int width) {
    checkArgument(
        width >= 1 && width <= Long.SIZE, "Elements make words of 1 to 64 bits, not %s.", width);
    requireUnlessWrapping(
        width < field.bits() ? (1L << width) - 1 : field.modulus() - 1, "toWords");
    return words(0, width);
  }

  /** States a precondition that residues are exempt from. */
  abstract void requireUnlessWrapping(long max, String operation);

  @Override
  public final long[] openSigned() {
    return Arrays.stream(raised("openSigned").open()).map(x -> x - field.modulus() / 2).toArray();
  }

  @Override
  public final SecretVector isNegative() {
    requireSigned("isNegative");
    return batched(field, comparisonBatch(), (from, to) -> sign(slice(from, to)));
  }

  @Override
  public final SecretVector abs() {
    return isNegative().times(-2).plus(1).times(this);
  }

  @Override
  public final SecretVector shiftLeft(int places) {
    checkPlaces(places);
    return times(1L << places);
  }

  private static void checkPlaces(int places) {
    checkArgument(places >= 0 && places <= 62, "A shift is by 0 to 62 places, not %s.", places);
  }

  @Override
  public final SecretVector shiftRight(int places) {
    checkPlaces(places);
    if (places == 0) {
      return this;
    }
    int l = field.bits();
    return places < l - 1
        ? signedWords("shiftRight").bits(places, l).toSigned(field)
        : isNegative().times(-1);
  }

  @Override
  public final SecretVector divide(long divisor) {
    checkArgument(divisor >= 1, "The divisor must be positive, not %s.", divisor);
    return LongMath.isPowerOfTwo(divisor)
        ? shiftRight(Long.numberOfTrailingZeros(divisor))
        : roundingDown(
            x ->
                x.map(
                    "divide",
                    divisor,
                    (circuit, bits) -> new NumberFunctions(circuit).divide(bits, divisor)));
  }

  @Override
  public final SecretVector divide(SecretVector divisor) {
    inField(divisor).require(field.modulus() / 2, "divide");
    int width = field.bits() - 1;
    return roundingDown(x -> x.divide(divisor.toWords(width), width));
  }

  /** A negative x is NOT of -x - 1, and its quotient rounded down is NOT of that number's. */
  private SecretVector roundingDown(UnaryOperator<Words> division) {
    int top = field.bits() - 1;
    Words x = signedWords("divide");
    Words sign = x.bits(top, top + 1);
    return flipped(division.apply(flipped(x).bits(0, top)).join(sign)).toSigned(field);
  }

  /** Where the top bit is 1, the others inverted. */
  private static Words flipped(Words x) {
    int top = x.width() - 1;
    return x.map(
        "flip",
        0,
        (circuit, bits) ->
            Circuit.join(circuit.flip(circuit.window(bits, 0, top), bits[top]), bits[top]));
  }

  @Override
  public final SecretFixed fixed(int fractionBits) {
    return fixed(fractionBits, 1);
  }

  @Override
  public final SecretFixed fixed(int fractionBits, long denominator) {
    NumberFunctions.checkFractionBits(fractionBits);
    checkArgument(denominator >= 1, "The denominator must be positive, not %s.", denominator);
    checkArgument(
        fractionBits < field.bits() - 2,
        "%s has no room for %s fraction bits.",
        field,
        fractionBits);
    int common = Math.min(fractionBits, Long.numberOfTrailingZeros(denominator));
    return new FixedVector(
        shiftLeft(fractionBits - common).divide(denominator >> common), fractionBits);
  }

  @Override
  public final SecretVector transpose(int rows) {
    checkArgument(
        rows >= 1 && length() % rows == 0,
        "A vector of %s is no matrix of %s rows.",
        length(),
        rows);
    int columns = length() / rows;
    return at(positions(length(), i -> i % rows * columns + i / rows));
  }

  @Override
  public final SecretVector matrixProduct(SecretVector other, int inner) {
    int rows = runs(inner);
    int columns = inField(other).runs(inner);
    return innerProducts(
        backend.own(other.transpose(inner)),
        inner,
        Math.multiplyExact(rows, columns),
        i -> i / columns,
        i -> i % columns);
  }

  @Override
  public final SecretVector dots(SecretVector other, int size) {
    return innerProducts(like(other), size, runs(size), i -> i, i -> i);
  }

  /** So many inner products, each of one run of this vector and one of the other. */
  abstract SecretVector innerProducts(
      AbstractVector other,
      int size,
      int count,
      IntUnaryOperator ownRun,
      IntUnaryOperator otherRun);

  @Override
  public final SecretVector oneHot(int size) {
    checkArgument(size >= 1 && size <= field.modulus(), "%s has no %s positions.", field, size);
    require(size - 1, "oneHot");
    int width = Math.max(1, IntMath.log2(size, RoundingMode.CEILING));
    int cells = Math.multiplyExact(length(), size);
    return toWords(width)
        .at(positions(cells, i -> i / size))
        .equal(backend.words(width, IntStream.range(0, cells).mapToLong(i -> i % size).toArray()))
        .toField(field);
  }
}
