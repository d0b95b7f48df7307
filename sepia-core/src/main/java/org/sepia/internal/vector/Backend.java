package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.bits.Gates;
import org.sepia.internal.engine.Checks;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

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
  public final SecretVector wrap(Field field, long[] data) {
    return wrap(field, data, 0);
  }

  /** The same, with a number that tells it from the other vectors that come from outside. */
  public final SecretVector wrap(Field field, long[] data, long origin) {
    return derived(field, data, Derivation.of("origin", origin));
  }

  /** A vector with this {@link Derivation}. */
  abstract SecretVector derived(Field field, long[] data, long derivation);

  /** Words around this back end's own {@linkplain Gates bits}. */
  public final SecretWords wrap(long[][] bits, int length, long origin) {
    return new Words(this, bits, length, Derivation.of("origin", origin));
  }

  /** What circuits run on. */
  public abstract Gates gates();

  /** Whether the computation must take the steps of release 1.0.0 in the operations that had. */
  abstract boolean isFormatOne();

  /** Whether comparisons in a field are by masks, rather than by words. */
  abstract boolean comparesByMasks(Field field);

  /** Tells apart the steps in which the privacy peers take part. */
  abstract long position();

  /** Comes before an opening of so many elements; see {@link Derivation}. */
  abstract void agree(long derivation, int length);

  /** In an active session, the checks that must pass before a secret made now is opened, if any. */
  @Nullable Checks responsible() {
    return null;
  }

  /** Fails if a secret that waits for those checks is used where they would not be made. */
  void checkUse(@Nullable Checks responsible) {}

  /** The elements in one batch of a conversion between elements and words: a multiple of 64. */
  int conversionBatch() {
    return 1 << 18;
  }

  /** States a precondition: the flags must all be 0. Only the cleartext back end computes them. */
  abstract void forbid(Supplier<SecretWords> flags, String sentence);

  /** Each word less a public number, in a field that holds the difference. */
  abstract SecretVector toField(Words words, Field field, long less);

  /** A constant is its own share: it lies on a polynomial of degree 0. */
  @Override
  public final SecretVector constant(Field field, long... values) {
    return wrap(field, new long[values.length]).plus(values);
  }

  @Override
  public final SecretWords words(int width, long... values) {
    return Words.constant(this, width, values);
  }

  @Override
  public final SecretWords concatWords(List<SecretWords> parts) {
    return Words.concat(this, parts);
  }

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
  public final SecretVector concat(List<SecretVector> parts) {
    checkArgument(!parts.isEmpty(), "There is nothing to concatenate.");
    AbstractVector first = own(parts.get(0));
    return derived(
        first.field,
        Longs.concat(parts.stream().map(part -> first.inField(part).data).toArray(long[][]::new)),
        derivation(parts));
  }

  /** Of several vectors together. */
  final long derivation(List<SecretVector> vectors) {
    return Derivation.of(
        "all", vectors.stream().mapToLong(vector -> own(vector).derivation()).toArray());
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
    own(keys.bit(keys.width() - 1)).requireWhole("sort");
  }

  final AbstractVector own(SecretVector vector) {
    checkArgument(vector.engine() == this, "A vector from another computation cannot be used.");
    return (AbstractVector) vector;
  }
}
