package org.sepia.protocols;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;

/**
 * Secret events, a row each.
 *
 * @param key the limbs of each row's key
 * @param amounts what is added up for each key; the first is the number of reports
 */
record Table(List<SecretVector> key, List<SecretVector> amounts) {
  SecretVector reports() {
    return amounts.get(0);
  }

  int rows() {
    return key.get(0).length();
  }

  Engine engine() {
    return key.get(0).engine();
  }

  /** The key's limbs, and then the amounts. */
  List<SecretVector> columns() {
    return Stream.concat(key.stream(), amounts.stream()).toList();
  }

  /** A table like this one, from a list that starts with its {@link #columns}. */
  Table with(List<SecretVector> columns) {
    return new Table(
        columns.subList(0, key.size()), columns.subList(key.size(), key.size() + amounts.size()));
  }

  /** Every row times its own bit. */
  static List<SecretVector> keepWhere(SecretVector bits, List<SecretVector> columns) {
    List<Supplier<SecretVector>> products = new ArrayList<>();
    columns.forEach(column -> products.add(() -> column.times(bits)));
    return bits.engine().together(products);
  }

  /**
   * Opens the rows whose flag is 1. The rows are shuffled first, since a flag's position would name
   * a reporter or show how many smaller keys there are; then the flags show only their number.
   */
  long[] openFlagged(SecretVector flags) {
    List<SecretVector> columns = new ArrayList<>(columns());
    columns.add(flags);
    List<SecretVector> shuffled = engine().shuffle(columns);
    long[] opened = shuffled.get(columns.size() - 1).open();
    return with(shuffled).open(IntStream.range(0, rows()).filter(i -> opened[i] == 1).toArray());
  }

  /** Opens these rows: one after another, each as its {@link #columns}. */
  long[] open(int[] rows) {
    List<Supplier<long[]>> halves = new ArrayList<>();
    for (List<SecretVector> half : List.of(key, amounts)) {
      halves.add(
          () ->
              half.isEmpty()
                  ? new long[0]
                  : engine().concat(half.stream().map(column -> column.at(rows)).toList()).open());
    }
    long[] byColumn = Longs.concat(engine().together(halves).toArray(long[][]::new));
    int width = key.size() + amounts.size();
    long[] byRow = new long[byColumn.length];
    Arrays.setAll(byRow, i -> byColumn[i % width * rows.length + i / width]);
    return byRow;
  }
}
