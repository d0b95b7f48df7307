package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.function.Supplier;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;

/** What an engine offers its own vectors beyond the public API, and the checks common to both. */
public abstract class Backend implements Engine {
  private static final int MAX_BRANCHES = 256;

  Backend() {}

  /** Computes some vectors for the positions from {@code from} up to {@code to}. */
  @FunctionalInterface
  interface Batch {
    List<SecretVector> run(int from, int to);
  }

  /** A vector around this back end's own numbers: shares, or the values themselves. */
  public abstract SecretVector wrap(Field field, long[] data);

  /**
   * Runs an operation that treats each position alone, a batch of positions at a time, so that its
   * working memory does not grow with the length.
   *
   * @param field the field of the results
   * @param outputs how many vectors each batch returns
   */
  abstract List<SecretVector> batched(Field field, int outputs, int length, int size, Batch batch);

  abstract <T> List<T> fork(List<? extends Supplier<? extends T>> computations);

  @Override
  public final <T> List<T> together(List<? extends Supplier<? extends T>> computations) {
    checkArgument(
        computations.size() <= MAX_BRANCHES,
        "At most %s computations can run together, not %s.",
        MAX_BRANCHES,
        computations.size());
    return fork(computations);
  }

  @Override
  public SecretVector concat(List<SecretVector> parts) {
    checkArgument(!parts.isEmpty(), "There is nothing to concatenate.");
    AbstractVector first = own(parts.get(0));
    return wrap(
        first.field,
        Longs.concat(parts.stream().map(part -> first.inField(part).data).toArray(long[][]::new)));
  }

  final void checkTerms(List<SecretVector> left, List<SecretVector> right) {
    checkArgument(
        !left.isEmpty() && left.size() == right.size(),
        "A sum of products needs as many left factors as right ones, not %s and %s.",
        left.size(),
        right.size());
    AbstractVector first = own(left.get(0));
    left.forEach(first::like);
    right.forEach(first::like);
  }

  /** The number of rows of a table. */
  final int rows(List<SecretVector> columns) {
    checkArgument(!columns.isEmpty(), "A table needs at least one column.");
    columns.forEach(column -> own(column).checkLength(columns.get(0).length()));
    return columns.get(0).length();
  }

  final void checkSort(SecretBits keys, List<SecretVector> columns) {
    AbstractVector first = own(keys.bit(0));
    first.checkLength(rows(columns));
    checkArgument(
        first.length() < first.field.modulus(),
        "Keys in %s cannot sort %s rows: the prime must be larger.",
        first.field,
        first.length());
    keys.bits().forEach(bit -> own(bit).require(1, "sort"));
  }

  final AbstractVector own(SecretVector vector) {
    checkArgument(vector.engine() == this, "A vector from another computation cannot be used.");
    return (AbstractVector) vector;
  }
}
