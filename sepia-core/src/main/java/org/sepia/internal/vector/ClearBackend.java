package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;

/** An engine with no peers and no secrecy, which checks every precondition and every overflow. */
public final class ClearBackend extends Backend {
  private final int threshold;
  private final KeyStream random = KeyStream.fresh();

  /** Checks preconditions as they would be at this threshold. */
  public ClearBackend(int threshold) {
    this.threshold = threshold;
  }

  @Override
  public SecretVector wrap(Field field, long[] values) {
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
  public SecretVector constant(Field field, long... values) {
    return wrap(field, new long[values.length]).plus(values);
  }

  @Override
  public SecretVector concat(List<SecretVector> parts) {
    SecretVector all = super.concat(parts);
    return parts.stream().anyMatch(part -> ((ClearVector) part).holdsResidues())
        ? all.wrapping()
        : all;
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
      rows.sort(Comparator.comparingLong(row -> own(bit).data[row]));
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
