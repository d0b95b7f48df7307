package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;

/**
 * A vector of the values themselves, for debugging. They are kept as integers between -p and p, so
 * that a result which would wrap around is seen, unless the vector is declared to hold residues.
 */
final class ClearVector extends DerivedOperations {
  private static final int SHOWN = 20;

  private final boolean residues;

  ClearVector(Backend backend, Field field, long[] values, boolean residues) {
    super(backend, field, values);
    this.residues = residues;
  }

  boolean holdsResidues() {
    return residues;
  }

  @Override
  SecretVector with(long[] values) {
    return new ClearVector(backend, field, values, residues);
  }

  @Override
  SecretVector exact() {
    return new ClearVector(backend, field, data, false);
  }

  @Override
  void require(long max, String operation) {
    for (int i = 0; i < data.length; i++) {
      if (data[i] < 0 || data[i] > max) {
        throw new ComputationException(
            "%s takes values from 0 to %d in %s, but element %d is %d."
                .formatted(operation, max, field, i, data[i]));
      }
    }
  }

  private BigInteger get(int i) {
    return BigInteger.valueOf(data[i]);
  }

  private ClearVector other(SecretVector other) {
    return (ClearVector) like(other);
  }

  /** Exact results as a vector, if they fit the field or may wrap around. */
  private SecretVector result(
      Field in, String operation, boolean mayWrap, int length, IntFunction<BigInteger> exact) {
    BigInteger p = BigInteger.valueOf(in.modulus());
    long[] values = new long[length];
    for (int i = 0; i < length; i++) {
      BigInteger value = exact.apply(i);
      if (!mayWrap && value.abs().compareTo(p) >= 0) {
        throw new ComputationException(
            "%s overflows %s: element %d would be %s. Use a larger field, or wrapping() if intended."
                .formatted(operation, in, i, value));
      }
      values[i] = (mayWrap ? value.mod(p) : value).longValueExact();
    }
    return new ClearVector(backend, in, values, mayWrap);
  }

  private SecretVector map(String operation, IntFunction<BigInteger> exact) {
    return result(field, operation, residues, data.length, exact);
  }

  private SecretVector zip(String operation, SecretVector other, BinaryOperator<BigInteger> op) {
    ClearVector y = other(other);
    return result(
        field, operation, residues || y.residues, data.length, i -> op.apply(get(i), y.get(i)));
  }

  private static BigInteger total(int from, int count, IntFunction<BigInteger> term) {
    return IntStream.range(from, from + count)
        .mapToObj(term)
        .reduce(BigInteger.ZERO, BigInteger::add);
  }

  @Override
  public long[] open() {
    require(field.modulus() - 1, "open");
    return data.clone();
  }

  @Override
  public SecretVector wrapping() {
    return result(field, "wrapping", true, data.length, this::get);
  }

  @Override
  public SecretVector plus(SecretVector other) {
    return zip("plus", other, BigInteger::add);
  }

  @Override
  public SecretVector plus(long constant) {
    return map("plus", i -> get(i).add(BigInteger.valueOf(constant)));
  }

  @Override
  public SecretVector plus(long[] constants) {
    checkLength(constants.length);
    return map("plus", i -> get(i).add(BigInteger.valueOf(constants[i])));
  }

  @Override
  public SecretVector minus(SecretVector other) {
    return zip("minus", other, BigInteger::subtract);
  }

  @Override
  public SecretVector times(long constant) {
    return map("times", i -> get(i).multiply(BigInteger.valueOf(constant)));
  }

  @Override
  public SecretVector times(long[] constants) {
    checkLength(constants.length);
    return map("times", i -> get(i).multiply(BigInteger.valueOf(constants[i])));
  }

  @Override
  public SecretVector times(SecretVector other) {
    return zip("times", other, BigInteger::multiply);
  }

  @Override
  public SecretVector sums(int size) {
    return result(field, "sum", residues, runs(size), run -> total(run * size, size, this::get));
  }

  @Override
  public SecretVector prefixSums() {
    BigInteger[] sums =
        IntStream.range(0, data.length).mapToObj(this::get).toArray(BigInteger[]::new);
    for (int i = 1; i < sums.length; i++) {
      sums[i] = sums[i].add(sums[i - 1]);
    }
    return map("prefixSums", i -> sums[i]);
  }

  @Override
  public SecretVector dots(SecretVector other, int size) {
    ClearVector y = other(other);
    return result(
        field,
        "dot",
        residues || y.residues,
        runs(size),
        run -> total(run * size, size, i -> get(i).multiply(y.get(i))));
  }

  @Override
  public SecretVector pow(long exponent) {
    checkArgument(exponent >= 0, "The exponent %s is negative.", exponent);
    BigInteger p = BigInteger.valueOf(field.modulus());
    // Past 64, any base but 0, 1 and -1 overflows, and for those only the parity matters.
    int capped = (int) Math.min(exponent, 64 + (exponent & 1));
    return map(
        "pow", i -> residues ? get(i).modPow(BigInteger.valueOf(exponent), p) : get(i).pow(capped));
  }

  @Override
  public SecretVector lookup(long... table) {
    checkTable(table);
    return result(
        field, "lookup", false, data.length, i -> BigInteger.valueOf(table[(int) data[i]]));
  }

  @Override
  public SecretVector isOdd() {
    require(field.modulus() - 1, "isOdd");
    return bit(0);
  }

  @Override
  public SecretBits bits(int width) {
    checkWidth(width);
    return SecretBits.of(IntStream.range(0, width).mapToObj(this::bit).toList());
  }

  private SecretVector bit(int place) {
    return backend.wrap(field, Arrays.stream(data).map(x -> (x >> place) & 1).toArray());
  }

  @Override
  public SecretVector convert(Field target) {
    checkConversion(target);
    return result(target, "convert", residues, data.length, this::get);
  }

  /** Shows the first values: there is nothing to hide in this back end. */
  @Override
  public String toString() {
    String values = Longs.join(", ", Arrays.copyOf(data, Math.min(data.length, SHOWN)));
    return "cleartext[" + values + (data.length > SHOWN ? ", ...]" : "]") + " in " + field;
  }
}
