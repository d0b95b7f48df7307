package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.sepia.internal.bits.NumberFunctions;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretFixed;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** Fixed-point numbers, on either back end. What is not linear is computed on words, exactly. */
record FixedVector(SecretVector scaled, int fractionBits) implements SecretFixed {
  private FixedVector with(SecretVector other) {
    return new FixedVector(other, fractionBits);
  }

  private SecretVector like(SecretFixed other) {
    checkArgument(
        other.fractionBits() == fractionBits,
        "Numbers with %s and with %s fraction bits cannot be mixed.",
        fractionBits,
        other.fractionBits());
    return other.scaled();
  }

  private Field field() {
    return scaled.field();
  }

  private Backend backend() {
    return (Backend) scaled.engine();
  }

  private long units(double value) {
    double units = Math.scalb(value, fractionBits);
    checkArgument(
        Math.abs(units) < field().modulus() / 2.0,
        "A public number does not fit %s at %s fraction bits.",
        field(),
        fractionBits);
    return Math.round(units);
  }

  /** From twice the fraction bits. */
  private SecretFixed rounded(SecretVector product) {
    return with(product.plus((1L << fractionBits) / 2).shiftRight(fractionBits));
  }

  @Override
  public double[] open() {
    return Arrays.stream(scaled.openSigned())
        .mapToDouble(x -> Math.scalb((double) x, -fractionBits))
        .toArray();
  }

  @Override
  public SecretFixed constant(double... values) {
    return with(
        backend().constant(field(), Arrays.stream(values).mapToLong(this::units).toArray()));
  }

  @Override
  public SecretFixed map(UnaryOperator<SecretVector> operation) {
    return with(operation.apply(scaled));
  }

  @Override
  public SecretFixed plus(SecretFixed other) {
    return with(scaled.plus(like(other)));
  }

  @Override
  public SecretFixed plus(double constant) {
    return with(scaled.plus(units(constant)));
  }

  @Override
  public SecretFixed minus(SecretFixed other) {
    return with(scaled.minus(like(other)));
  }

  @Override
  public SecretFixed times(SecretFixed other) {
    return rounded(scaled.times(like(other)));
  }

  @Override
  public SecretFixed times(double constant) {
    checkArgument(
        constant == 0 || units(constant) != 0,
        "A public factor is lost in %s fraction bits.",
        fractionBits);
    return rounded(scaled.times(units(constant)));
  }

  @Override
  public SecretFixed matrixProduct(SecretFixed other, int inner) {
    return rounded(scaled.matrixProduct(like(other), inner));
  }

  @Override
  public SecretFixed divide(SecretFixed divisor) {
    int width = field().bits() - 1;
    SecretVector sign = signOf(scaled);
    return quotient(
        sign.times(scaled).toWords(width).bits(-fractionBits, width), sign, like(divisor), width);
  }

  @Override
  public SecretFixed reciprocal() {
    return quotient(
        backend().words(1, 1).bits(-2 * fractionBits, 1),
        backend().constant(field(), 1),
        scaled,
        Math.min(field().bits() - 1, 2 * fractionBits + 1));
  }

  private SecretFixed quotient(
      SecretWords magnitude, SecretVector sign, SecretVector divisor, int width) {
    SecretVector divisorSign = signOf(divisor);
    SecretWords quotient =
        magnitude.divide(divisorSign.times(divisor).toWords(field().bits() - 1), width);
    return with(quotient.toField(field()).times(sign.times(divisorSign)));
  }

  /** 1 or -1. */
  private static SecretVector signOf(SecretVector x) {
    return x.isNegative().times(-2).plus(1);
  }

  private Words magnitude(String operation) {
    backend().own(scaled).require(field().modulus() / 2, operation);
    return Words.own(backend(), scaled.toWords(field().bits() - 1));
  }

  @Override
  public SecretFixed sqrt() {
    Words x = magnitude("sqrt").bits(-fractionBits, field().bits() - 1);
    return with(
        x.map("sqrt", 0, (circuit, bits) -> new NumberFunctions(circuit).sqrt(bits))
            .toField(field()));
  }

  @Override
  public SecretFixed log2() {
    Words x = magnitude("log2");
    backend().forbid(x::isZero, "log2 takes no 0");
    return with(x.log2(fractionBits).toField(field()).plus(-((long) fractionBits << fractionBits)));
  }

  /** The scaled result is 2^(x + f), which rounds to 0 where that exponent is negative. */
  @Override
  public SecretFixed exp2() {
    int l = field().bits();
    Words exponent =
        ((NumberOperations) scaled.plus((long) fractionBits << fractionBits)).signedWords("exp2");
    SecretWords negative = exponent.bits(l - 1, l);
    backend()
        .forbid(
            () ->
                negative
                    .or(exponent.bits(fractionBits, l).lessThan(backend().words(6, l - 2)))
                    .not(),
            "exp2 overflows " + field());
    Words power =
        exponent.map(
            "exp2",
            fractionBits,
            (circuit, bits) -> new NumberFunctions(circuit).exp2(bits, fractionBits, l - 2));
    return with(negative.select(backend().words(1, 0), power).toField(field()));
  }

  @Override
  public SecretVector lessThan(SecretFixed other) {
    return scaled.minus(like(other)).isNegative();
  }

  @Override
  public SecretFixed min(SecretFixed other) {
    return with(lessThan(other).select(scaled, like(other)));
  }

  @Override
  public SecretFixed max(SecretFixed other) {
    return with(lessThan(other).select(like(other), scaled));
  }
}
