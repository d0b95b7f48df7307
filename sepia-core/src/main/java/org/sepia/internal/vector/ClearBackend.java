package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sepia.internal.bits.ClearGates;
import org.sepia.internal.bits.Gates;
import org.sepia.internal.check.CoreLimits;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** An engine with no peers and no secrecy, which checks every precondition and every overflow. */
public final class ClearBackend extends Backend {
  private final int threshold;
  private final int format;
  private final KeyStream random = KeyStream.fresh();
  private final Gates gates = new ClearGates();

  /** Checks preconditions as they would be at this threshold, in the latest format. */
  public ClearBackend(int threshold) {
    this(threshold, CoreLimits.LATEST_FORMAT);
  }

  /** The same in a job of a format. */
  public ClearBackend(int threshold, int format) {
    this.threshold = threshold;
    this.format = format;
  }

  @Override
  public Gates gates() {
    return gates;
  }

  @Override
  boolean isFormatOne() {
    return format == 1;
  }

  @Override
  boolean comparesByMasks(Field field) {
    return false;
  }

  @Override
  long position() {
    return 0;
  }

  @Override
  void agree(long derivation, int length) {
    // There is nobody to differ from.
  }

  @Override
  void forbid(Supplier<SecretWords> flags, String sentence) {
    int first = Longs.indexOf(flags.get().open(), 1);
    if (first >= 0) {
      throw new ComputationException(sentence + ", at element " + first + ".");
    }
  }

  @Override
  SecretVector toField(Words words, Field field, long less) {
    long[] values = words.bits(0, Long.SIZE - 1).open();
    return wrap(field, Arrays.stream(values).map(x -> x - less).toArray());
  }

  @Override
  SecretVector derived(Field field, long[] values, long derivation) {
    return new ClearVector(this, field, values, false);
  }

  @Override
  public int threshold() {
    return threshold;
  }

  @Override
  public Cost cost() {
    return Cost.NONE;
  }

  @Override
  public SecretVector sumOfProducts(List<SecretVector> left, List<SecretVector> right) {
    checkTerms(left, right);
    int terms = left.size();
    int length = left.get(0).length();
    int[] byPosition =
        IntStream.range(0, terms * length).map(i -> i % terms * length + i / terms).toArray();
    return concat(left).at(byPosition).dots(concat(right).at(byPosition), terms);
  }

  @Override
  public SecretVector random(Field field, int length) {
    return wrap(field, random.elements(field, length)).wrapping();
  }

  @Override
  public SecretVector randomBits(Field field, int length) {
    long[] bits = new long[length];
    random.fillBits(bits, length);
    return wrap(field, bits);
  }

  @Override
  public SecretBits randomBitwise(Field field, int length) {
    return random(field, length).bits(field.bits());
  }

  @Override
  public long[] publicRandom(Field field, int length) {
    return random.elements(field, length);
  }

  @Override
  public void prepareComparisons(Field field, int masks) {
    checkArgument(masks >= 0, "Cannot prepare %s masks.", masks);
  }

  @Override
  public List<SecretVector> shuffle(List<SecretVector> columns) {
    int[] order = random.permutation(rows(columns));
    return columns.stream().map(column -> column.at(order)).toList();
  }

  @Override
  public List<SecretVector> sort(SecretBits keys, List<SecretVector> columns) {
    checkSort(keys, columns);
    List<Integer> rows = new ArrayList<>(IntStream.range(0, rows(columns)).boxed().toList());
    for (SecretVector bit : keys.bits()) {
      rows.sort(Comparator.comparingLong(row -> ((ClearVector) bit).value(row)));
    }
    int[] order = Ints.toArray(rows);
    return columns.stream().map(column -> column.at(order)).toList();
  }

  @Override
  <T> List<T> fork(List<? extends Supplier<? extends T>> computations) {
    return computations.stream().<T>map(Supplier::get).toList();
  }

  @Override
  List<SecretVector> batched(Field field, int outputs, int length, int size, Batch batch) {
    return batch.run(0, length);
  }
}
