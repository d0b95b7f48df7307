package org.sepia.protocols;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Job;

/**
 * The aggregation of the paper's Figure 2: every two keys of different input peers are compared,
 * and each row adds up the amounts of the rows it equals, its own included. Quadratic in n and s,
 * but in few rounds. A key's totals are kept in the row of its first reporter.
 */
final class PairwiseGrouping implements Grouping {
  /** The most rows: the pairs of more would not fit an array. */
  static final int MAX_ROWS = 1 << 15;

  private static final int CELLS_AT_ONCE = 1 << 22;

  private final int slots;
  private final long rows;
  private final int threshold;
  private final Field field;
  private final int limbs;

  PairwiseGrouping(Job job) {
    slots = job.bounds().length();
    rows = (long) job.inputPeers() * slots;
    threshold = job.threshold();
    int bits = job.bounds().keyFormat().bits();
    field =
        IntStream.of(8, 16, 32, 61)
            .mapToObj(size -> Field.forEquality(Math.max(1L << size, threshold * (threshold + 1L))))
            .min(Comparator.comparingInt(f -> Limbs.count(bits, f.modulus()) + f.bits()))
            .orElseThrow();
    limbs = Limbs.count(bits, field.modulus());
  }

  @Override
  public Field field() {
    return field;
  }

  /** In base p every element is a digit, so there is no range to verify. */
  @Override
  public long base() {
    return field.modulus();
  }

  @Override
  public List<Column> keyColumns() {
    checkArgument(rows <= MAX_ROWS, "Comparing pairwise is limited to %s events in all.", MAX_ROWS);
    return Collections.nCopies(limbs, new Column(field, slots, base() - 1));
  }

  @Override
  public List<long[]> share(@Nullable BigInteger[] keys) {
    return Limbs.split(keys, limbs, base());
  }

  @Override
  public List<SecretVector> limbs(List<SecretVector> keyColumns) {
    return keyColumns;
  }

  /** The paper's key verification: each two slots of one input peer, if both hold events. */
  @Override
  public SecretVector repeats(List<SecretVector> keyColumns, SecretVector present) {
    Pairs pairs = new Pairs(present.length(), row -> row / slots * slots, row -> row);
    return Limbs.equal(keyColumns, pairs.later, pairs.earlier)
        .and(present.at(pairs.later).and(present.at(pairs.earlier)));
  }

  @Override
  public Table group(List<SecretVector> keyColumns, List<SecretVector> amounts) {
    SecretVector present = amounts.get(0);
    Engine engine = present.engine();
    int n = present.length();
    Pairs pairs = new Pairs(n, row -> 0, row -> row / slots * slots);
    SecretVector equal =
        Limbs.equal(keyColumns, pairs.later, pairs.earlier).convert(present.field());
    SecretVector cells = engine.concat(List.of(equal, engine.constant(present.field(), 0)));

    // A row's totals over later peers, and its reports by earlier ones. Only a first reporter's
    // totals are kept, and for it these are all the other reports there are.
    List<List<SecretVector>> blocks = new ArrayList<>();
    int zero = equal.length();
    for (int from = 0, step = Math.max(1, CELLS_AT_ONCE / n); from < n; from += step) {
      int count = Math.min(step, n - from);
      SecretVector later = cells.at(matrix(from, count, n, (a, b) -> pairs.index(b, a, zero)));
      SecretVector earlier = cells.at(matrix(from, count, n, (a, b) -> pairs.index(a, b, zero)));
      List<Supplier<SecretVector>> sums = new ArrayList<>();
      amounts.forEach(amount -> sums.add(() -> later.dots(amount.repeat(count), n)));
      sums.add(() -> earlier.dots(present.repeat(count), n));
      blocks.add(engine.together(sums));
    }
    IntFunction<SecretVector> sum = k -> engine.concat(Lists.transform(blocks, b -> b.get(k)));
    SecretVector first = present.and(Counts.atLeast(sum.apply(amounts.size()), 1, n / slots).not());
    List<SecretVector> totals =
        IntStream.range(0, amounts.size())
            .mapToObj(k -> sum.apply(k).plus(amounts.get(k)))
            .toList();
    return new Table(keyColumns, Table.keepWhere(first, totals));
  }

  private static int[] matrix(int from, int count, int n, IntBinaryOperator cell) {
    int[] cells = new int[count * n];
    Arrays.setAll(cells, i -> cell.applyAsInt(from + i / n, i % n));
    return cells;
  }

  @Override
  public double cost() {
    return rows > MAX_ROWS
        ? Double.POSITIVE_INFINITY
        : rows * rows / 2.0 * (limbs + field.bits() + 2 * threshold + 4) + 30 * ROUND;
  }

  @Override
  public long words(int amounts) {
    long cells = Math.min(rows * rows, CELLS_AT_ONCE);
    return 3 * rows * rows
        + cells * (3 + amounts)
        + 4 * Math.min(rows * rows * limbs, CELLS_AT_ONCE);
  }

  /** Each row paired with a run of earlier rows. */
  private static final class Pairs {
    final int[] later;
    final int[] earlier;
    private final int[] starts;

    Pairs(int rows, IntUnaryOperator from, IntUnaryOperator to) {
      starts = new int[rows + 1];
      for (int row = 0; row < rows; row++) {
        starts[row + 1] = starts[row] + to.applyAsInt(row) - from.applyAsInt(row);
      }
      later = new int[starts[rows]];
      earlier = new int[starts[rows]];
      for (int row = 0; row < rows; row++) {
        for (int k = starts[row]; k < starts[row + 1]; k++) {
          later[k] = row;
          earlier[k] = from.applyAsInt(row) + k - starts[row];
        }
      }
    }

    /** Where a row's pair with the k-th of its run stands, or {@code absent} if it has none. */
    int index(int row, int k, int absent) {
      return k < starts[row + 1] - starts[row] ? starts[row] + k : absent;
    }
  }
}
