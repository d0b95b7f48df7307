package org.sepia.internal.engine;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.field.BinaryField;

/**
 * A run of values that goes through a round, and the place for what comes out.
 *
 * <p>Values are made a block at a time as they are sent, so they never exist as a whole vector.
 * Rows are read in order, each block before its output is written: a row may overwrite an array
 * that only it, at the same positions, and earlier rows read.
 */
public final class Row {
  /** Makes this privacy peer's values. */
  @FunctionalInterface
  public interface Source {
    /** Writes the values for {@code count} positions, numbers below 2^62, at the block's start. */
    void fill(int position, int count, long[] block);

    /** Writes {@link BinaryField#terms} of those values, for which it may use the block. */
    default void fillTerms(
        BinaryField field, long weight, int position, int count, long[] block, long[] terms) {
      fill(position, count, block);
      field.terms(block, weight, terms, count / field.stride());
    }
  }

  /** The most values a source is asked for at once: a few such blocks fit the first-level cache. */
  public static final int BLOCK = 512;

  final Source source;
  final long[] into;
  final int from;
  final int to;

  /** Where a dealing puts each dealer's sharing, if it is not to add them up. */
  long @Nullable [][] byDealer;

  /** Where a resharing puts the term of each group that this member is in, if they are wanted. */
  long @Nullable [][] byGroup;

  /** The positions from {@code from} up to {@code to} of both the source and the output. */
  public Row(Source source, long[] into, int from, int to) {
    this.source = source;
    this.into = into;
    this.from = from;
    this.to = to;
  }

  /** All positions of the output. */
  public Row(Source source, long[] into) {
    this(source, into, 0, into.length);
  }

  /** For a dealing that keeps each dealer's sharing apart, in an array of zeros for each. */
  public static Row apart(Source source, long[][] byDealer) {
    Row row = new Row(source, byDealer[0]);
    row.byDealer = byDealer;
    return row;
  }

  /** The source that gives each of these terms a stride of its own, filled up with zeros. */
  public static Source widening(IntToLongFunction term, int stride) {
    return (position, count, block) -> {
      if (stride > 1) {
        Arrays.fill(block, 0, count, 0);
      }
      for (int i = 0, next = position / stride; i < count; i += stride) {
        block[i] = term.applyAsLong(next++);
      }
    };
  }

  /** The source that copies from an array. */
  public static Source copying(long[] values) {
    return (position, count, block) -> System.arraycopy(values, position, block, 0, count);
  }
}
