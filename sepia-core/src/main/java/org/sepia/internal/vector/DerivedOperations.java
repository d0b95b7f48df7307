package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;

/** The operations that are formulas over the others, the same on shares and in the clear. */
abstract class DerivedOperations extends AbstractVector {
  /** Elements in one batch of an operation that keeps a few vectors. */
  static final int BATCH = 1 << 17;

  /** Elements in one batch of an operation that keeps a few vectors for each bit of the field. */
  static final int MASK_BATCH = 1 << 13;

  private static final int MAX_RANGE = 4096;

  DerivedOperations(Backend backend, Field field, long[] data, long derivation) {
    super(backend, field, data, derivation);
  }

  /** The sum with a vector of the same field and length. */
  abstract SecretVector add(AbstractVector other);

  abstract SecretVector subtract(AbstractVector other);

  abstract SecretVector multiply(AbstractVector other);

  /** Whether each element is above p / 2, as a test on words. */
  abstract SecretVector isAboveHalf();

  private SecretVector zip(
      SecretVector other, BiFunction<DerivedOperations, AbstractVector, SecretVector> operation) {
    AbstractVector x = spread(other);
    return operation.apply((DerivedOperations) x, x.like(inField(other).spread(this)));
  }

  @Override
  public final SecretVector plus(SecretVector other) {
    return zip(other, DerivedOperations::add);
  }

  @Override
  public final SecretVector minus(SecretVector other) {
    return zip(other, DerivedOperations::subtract);
  }

  @Override
  public final SecretVector times(SecretVector other) {
    return zip(other, DerivedOperations::multiply);
  }

  /** An operation on the positions from {@code from} up to {@code to}. */
  @FunctionalInterface
  interface Piece {
    SecretVector run(int from, int to);
  }

  final SecretVector batched(Field result, int size, Piece piece) {
    return backend
        .batched(result, 1, length(), size, (from, to) -> List.of(piece.run(from, to)))
        .get(0);
  }

  private SecretVector pairwise(int size, SecretVector other, BinaryOperator<SecretVector> op) {
    return zip(
        other,
        (x, y) ->
            x.batched(field, size, (from, to) -> op.apply(x.slice(from, to), y.slice(from, to))));
  }

  @Override
  public final SecretVector sum() {
    return length() == 0 ? backend.constant(field, 0) : sums(length());
  }

  @Override
  public final SecretVector dot(SecretVector other) {
    like(other);
    return length() == 0 ? backend.constant(field, 0) : dots(other, length());
  }

  @Override
  public final SecretVector product() {
    return length() == 0 ? backend.constant(field, 1) : productOfParts(this, 1);
  }

  /** The product of a vector's consecutive parts of this size, as a tree. */
  private SecretVector productOfParts(SecretVector vector, int size) {
    SecretVector rest = vector;
    while (rest.length() > size) {
      int half = rest.length() / size / 2 * size;
      SecretVector products = rest.slice(0, half).times(rest.slice(half, 2 * half));
      rest = backend.concat(List.of(products, rest.slice(2 * half, rest.length())));
    }
    return rest;
  }

  @Override
  public final SecretVector isZero() {
    return batched(field, BATCH, (from, to) -> fermat(slice(from, to)));
  }

  /** x^(p - 1) is 1 for every x but 0. */
  private SecretVector fermat(SecretVector x) {
    return backend.own(x.wrapping().pow(field.modulus() - 1).not()).exact();
  }

  @Override
  public final SecretVector equal(SecretVector other) {
    require(field.modulus() - 1, "equal");
    inField(other).require(field.modulus() - 1, "equal");
    return pairwise(BATCH, other, (x, y) -> fermat(x.minus(y)));
  }

  @Override
  public final SecretVector equal(long constant) {
    checkPublic(constant, field.modulus() - 1);
    require(field.modulus() - 1, "equal");
    return batched(field, BATCH, (from, to) -> fermat(slice(from, to).plus(-constant)));
  }

  @Override
  public final SecretVector shortRange(long low, long high) {
    checkPublic(high, field.modulus() - 1);
    checkPublic(low, high);
    checkArgument(high - low < MAX_RANGE, "A short range spans at most %s values.", MAX_RANGE);
    require(field.modulus() - 1, "shortRange");
    return batched(
        field,
        Math.min(BATCH, 8 * BATCH / (int) (high - low + 1)),
        (from, to) -> {
          SecretVector x = slice(from, to).wrapping();
          List<SecretVector> factors =
              LongStream.rangeClosed(low, high).mapToObj(root -> x.plus(-root)).toList();
          return fermat(productOfParts(backend.concat(factors), to - from));
        });
  }

  /** Whether x &gt; p / 2: only then does 2x wrap around the odd p, and become odd. */
  private static SecretVector inUpperHalf(SecretVector x) {
    return x.wrapping().times(2).isOdd();
  }

  /** Whether a signed value is negative, in the cheaper way. */
  final SecretVector sign(SecretVector x) {
    return backend.comparesByMasks(field) ? inUpperHalf(x) : ((DerivedOperations) x).isAboveHalf();
  }

  final int comparisonBatch() {
    return backend.comparesByMasks(field) ? MASK_BATCH : backend.conversionBatch();
  }

  /**
   * If x and y lie in different halves of the field, the one in the upper half is larger. If they
   * lie in the same half, x &lt; y exactly when x - y wraps around into the upper half.
   */
  @Override
  public final SecretVector lessThan(SecretVector other) {
    require(field.modulus() - 1, "lessThan");
    inField(other).require(field.modulus() - 1, "lessThan");
    return pairwise(
        MASK_BATCH / 3,
        other,
        (x, y) -> {
          int n = x.length();
          SecretVector upper = inUpperHalf(backend.concat(List.of(x, y, x.minus(y))));
          SecretVector yUpper = upper.slice(n, 2 * n);
          return upper.slice(0, n).xor(yUpper).select(yUpper, upper.slice(2 * n, 3 * n));
        });
  }

  @Override
  public final SecretVector lessThan(long constant) {
    long[] constants = new long[length()];
    Arrays.fill(constants, constant);
    return lessThan(constants);
  }

  @Override
  public final SecretVector lessThan(long[] constants) {
    checkLength(constants.length);
    Arrays.stream(constants).forEach(c -> checkPublic(c, field.modulus() - 1));
    require(field.modulus() - 1, "lessThan");
    return batched(
        field,
        MASK_BATCH / 2,
        (from, to) -> {
          int n = to - from;
          long[] y = Arrays.copyOfRange(constants, from, to);
          SecretVector x = slice(from, to);
          SecretVector difference = x.minus(backend.constant(field, y));
          SecretVector upper = inUpperHalf(backend.concat(List.of(x, difference)));
          long[] yUpper = Arrays.stream(y).map(c -> c > field.modulus() / 2 ? 1 : 0).toArray();
          SecretVector xUpper = upper.slice(0, n);
          SecretVector apart = xUpper.plus(xUpper.times(-2).plus(1).times(yUpper));
          return apart.select(backend.constant(field, yUpper), upper.slice(n, 2 * n));
        });
  }

  @Override
  public final SecretVector lessThanBounded(SecretVector other) {
    require(field.modulus() / 2, "lessThanBounded");
    inField(other).require(field.modulus() / 2, "lessThanBounded");
    return pairwise(comparisonBatch(), other, (x, y) -> sign(x.minus(y)));
  }

  @Override
  public final SecretVector lessThanBounded(long constant) {
    checkPublic(constant, field.modulus() / 2);
    require(field.modulus() / 2, "lessThanBounded");
    return batched(field, comparisonBatch(), (from, to) -> sign(slice(from, to).plus(-constant)));
  }

  @Override
  public final SecretVector min(SecretVector other) {
    return pairwise(comparisonBatch(), other, (x, y) -> x.lessThanBounded(y).select(x, y));
  }

  @Override
  public final SecretVector max(SecretVector other) {
    return pairwise(comparisonBatch(), other, (x, y) -> x.lessThanBounded(y).select(y, x));
  }

  @Override
  public final SecretVector min() {
    require(field.modulus() / 2, "min");
    long top = field.modulus() / 2;
    return times(-1).plus(top).max().times(-1).plus(top);
  }

  @Override
  public final SecretVector max() {
    return tournament(this, 1);
  }

  @Override
  public final SecretVector argmax() {
    checkArgument(length() <= field.modulus(), "%s positions do not fit %s.", length(), field);
    SecretVector positions = backend.constant(field, LongStream.range(0, length()).toArray());
    return tournament(backend.concat(List.of(this, positions)), 2).slice(1, 2);
  }

  @Override
  public final SecretVector argmin() {
    require(field.modulus() / 2, "argmin");
    return times(-1).plus(field.modulus() / 2).argmax();
  }

  /**
   * The row with the first largest value, of a table stored column after column with the values
   * first. Neighbours meet, and the later one wins only if it is larger.
   */
  private SecretVector tournament(SecretVector table, int columns) {
    checkArgument(length() > 0, "An empty vector has no largest or smallest element.");
    require(field.modulus() / 2, "max");
    SecretVector rest = table;
    for (int rows = length(); rows > 1; rows = (rows + 1) / 2) {
      int n = rows;
      int pairs = (n + 1) / 2;
      // A row without a neighbour meets itself.
      SecretVector earlier =
          rest.at(positions(columns * pairs, i -> i / pairs * n + i % pairs * 2));
      SecretVector later =
          rest.at(
              positions(columns * pairs, i -> i / pairs * n + Math.min(i % pairs * 2 + 1, n - 1)));
      SecretVector laterWins = earlier.slice(0, pairs).lessThanBounded(later.slice(0, pairs));
      rest = laterWins.repeat(columns).select(later, earlier);
    }
    return rest;
  }

  static int[] positions(int count, IntUnaryOperator position) {
    return IntStream.range(0, count).map(position).toArray();
  }

  @Override
  public final SecretVector not() {
    require(1, "not");
    return times(-1).plus(1);
  }

  @Override
  public final SecretVector and(SecretVector other) {
    require(1, "and, or and xor");
    inField(other).require(1, "and, or and xor");
    return times(other);
  }

  @Override
  public final SecretVector or(SecretVector other) {
    return pairwise(8 * BATCH, other, (x, y) -> x.and(y).times(-1).plus(x).plus(y));
  }

  @Override
  public final SecretVector xor(SecretVector other) {
    return pairwise(8 * BATCH, other, (x, y) -> x.and(y).times(-2).plus(x).plus(y));
  }

  @Override
  public final SecretVector select(SecretVector ifTrue, SecretVector ifFalse) {
    require(1, "select");
    AbstractVector flags = spread(ifTrue).spread(ifFalse);
    AbstractVector x = flags.like(inField(ifTrue).spread(flags));
    AbstractVector y = flags.like(inField(ifFalse).spread(flags));
    return ((DerivedOperations) flags)
        .batched(
            field,
            8 * BATCH,
            (from, to) -> {
              SecretVector otherwise = y.slice(from, to);
              return flags
                  .slice(from, to)
                  .times(x.slice(from, to).minus(otherwise))
                  .plus(otherwise);
            });
  }
}
