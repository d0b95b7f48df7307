package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.sepia.internal.bits.Transposition;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;

/**
 * A vector of the values themselves, for debugging. Each is kept as an integer between -p and p, so
 * that a result which would wrap around is seen, unless that element is declared to be a residue.
 */
final class ClearVector extends NumberOperations {
  private static final int SHOWN = 20;

  /**
   * Added to a residue, which so keeps its mark wherever it is moved. No other value is as large.
   */
  private static final long RESIDUE = 1L << 62;

  /** Whether it comes from the highest bit taken from numbers that have higher ones. */
  private final boolean truncated;

  ClearVector(Backend backend, Field field, long[] values, boolean truncated) {
    super(backend, field, values, 0);
    this.truncated = truncated;
  }

  long value(int i) {
    return isResidue(i) ? data[i] - RESIDUE : data[i];
  }

  private boolean isResidue(int i) {
    return data[i] >= RESIDUE;
  }

  private BigInteger get(int i) {
    return BigInteger.valueOf(value(i));
  }

  private long[] values() {
    return IntStream.range(0, data.length).mapToLong(this::value).toArray();
  }

  @Override
  SecretVector with(long[] values, String operation, long operand) {
    return new ClearVector(backend, field, values, truncated);
  }

  @Override
  SecretVector exact() {
    return backend.wrap(field, values());
  }

  private void require(long min, long max, String operation, boolean ofResidues) {
    for (int i = 0; i < data.length; i++) {
      if ((value(i) < min || value(i) > max) && (ofResidues || !isResidue(i))) {
        throw new ComputationException(
            "%s takes values from %d to %d in %s, but element %d is %d."
                .formatted(operation, min, max, field, i, value(i)));
      }
    }
  }

  @Override
  public void require(long max, String operation) {
    require(0, max, operation, true);
  }

  @Override
  void requireSigned(String operation) {
    require(-field.modulus() / 2, field.modulus() / 2, operation, false);
  }

  @Override
  void requireUnlessWrapping(long max, String operation) {
    require(0, max, operation, false);
  }

  @Override
  public void requireWhole(String operation) {
    if (truncated) {
      throw new ComputationException(
          operation
              + " was given the lowest bits of numbers that have more. Take more bits, or wrapping() if intended.");
    }
  }

  /** Exact results as a vector, as far as they fit the field or may wrap around. */
  private SecretVector result(
      Field in, String operation, IntPredicate mayWrap, int length, IntFunction<BigInteger> exact) {
    BigInteger p = BigInteger.valueOf(in.modulus());
    long[] values = new long[length];
    for (int i = 0; i < length; i++) {
      BigInteger value = exact.apply(i);
      boolean residue = mayWrap.test(i);
      if (!residue && value.abs().compareTo(p) >= 0) {
        throw new ComputationException(
            "%s overflows %s: element %d would be %s. Use a larger field, or wrapping() if intended."
                .formatted(operation, in, i, value));
      }
      values[i] = residue ? value.mod(p).longValue() + RESIDUE : value.longValue();
    }
    return new ClearVector(backend, in, values, truncated && operation.matches("plus|times"));
  }

  private SecretVector map(String operation, IntFunction<BigInteger> exact) {
    return result(field, operation, this::isResidue, data.length, exact);
  }

  private SecretVector zip(String operation, AbstractVector other, BinaryOperator<BigInteger> op) {
    ClearVector y = (ClearVector) other;
    return ((ClearVector) backend.wrap(field, data))
        .result(
            field,
            operation,
            i -> isResidue(i) || y.isResidue(i),
            data.length,
            i -> op.apply(get(i), y.get(i)));
  }

  private static BigInteger total(int count, IntFunction<BigInteger> term) {
    return IntStream.range(0, count).mapToObj(term).reduce(BigInteger.ZERO, BigInteger::add);
  }

  private boolean hasResidue(int from, int count) {
    return IntStream.range(from, from + count).anyMatch(this::isResidue);
  }

  @Override
  public long[] open() {
    require(field.modulus() - 1, "open");
    return values();
  }

  @Override
  public SecretVector wrapping() {
    return result(field, "wrapping", i -> true, data.length, this::get);
  }

  @Override
  SecretVector add(AbstractVector other) {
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
  SecretVector subtract(AbstractVector other) {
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
  SecretVector multiply(AbstractVector other) {
    return zip("times", other, BigInteger::multiply);
  }

  @Override
  public SecretVector sums(int size) {
    return result(
        field,
        "sum",
        run -> hasResidue(run * size, size),
        runs(size),
        run -> total(size, i -> get(run * size + i)));
  }

  @Override
  public SecretVector prefixSums() {
    BigInteger[] sums =
        IntStream.range(0, data.length).mapToObj(this::get).toArray(BigInteger[]::new);
    for (int i = 1; i < sums.length; i++) {
      sums[i] = sums[i].add(sums[i - 1]);
    }
    int first =
        IntStream.range(0, data.length).filter(this::isResidue).findFirst().orElse(data.length);
    return result(field, "prefixSums", i -> i >= first, data.length, i -> sums[i]);
  }

  @Override
  SecretVector innerProducts(
      AbstractVector other,
      int size,
      int count,
      IntUnaryOperator ownRun,
      IntUnaryOperator otherRun) {
    ClearVector y = (ClearVector) other;
    return result(
        field,
        "dot",
        k ->
            hasResidue(ownRun.applyAsInt(k) * size, size)
                || y.hasResidue(otherRun.applyAsInt(k) * size, size),
        count,
        k ->
            total(
                size,
                i ->
                    get(ownRun.applyAsInt(k) * size + i)
                        .multiply(y.get(otherRun.applyAsInt(k) * size + i))));
  }

  @Override
  public SecretVector pow(long exponent) {
    checkArgument(exponent >= 0, "The exponent %s is negative.", exponent);
    BigInteger p = BigInteger.valueOf(field.modulus());
    // Past 64, any base but 0, 1 and -1 overflows, and for those only the parity matters.
    int capped = (int) Math.min(exponent, 64 + (exponent & 1));
    return map(
        "pow",
        i -> isResidue(i) ? get(i).modPow(BigInteger.valueOf(exponent), p) : get(i).pow(capped));
  }

  @Override
  public SecretVector lookup(long... table) {
    checkTable(table);
    return result(
        field, "lookup", i -> false, data.length, i -> BigInteger.valueOf(table[(int) value(i)]));
  }

  @Override
  public SecretVector isOdd() {
    require(field.modulus() - 1, "isOdd");
    return bit(0, false);
  }

  @Override
  SecretVector isAboveHalf() {
    return wrapping().times(2).isOdd();
  }

  @Override
  public SecretBits bits(int width) {
    checkWidth(width);
    boolean wider =
        IntStream.range(0, data.length).anyMatch(i -> !isResidue(i) && data[i] >> width != 0);
    return SecretBits.of(
        IntStream.range(0, width)
            .mapToObj(place -> bit(place, wider && place == width - 1))
            .toList());
  }

  private SecretVector bit(int place, boolean belowOthers) {
    return new ClearVector(
        backend, field, Arrays.stream(values()).map(x -> (x >> place) & 1).toArray(), belowOthers);
  }

  @Override
  Words words(long less, int width) {
    long[][] rows = {Arrays.stream(values()).map(x -> x - less).toArray()};
    return new Words(backend, new Transposition(1).toBits(rows, width), data.length, 0);
  }

  @Override
  public SecretVector convert(Field target) {
    checkConversion(target);
    return result(target, "convert", this::isResidue, data.length, this::get);
  }

  /** Shows the first values: there is nothing to hide in this back end. */
  @Override
  public String toString() {
    String values = Longs.join(", ", Arrays.copyOf(values(), Math.min(data.length, SHOWN)));
    return "cleartext[" + values + (data.length > SHOWN ? ", ...]" : "]") + " in " + field;
  }
}
