package org.sepia.internal.window;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.circuit.Products;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.Field;

/**
 * Checks that many shared digits are all below a base, for 1.5 multiplications each: a lookup by
 * logarithmic derivative (Haböck, 2022).
 *
 * <p>The digits d are all in the table exactly when, for some counts c, the sum of 1 / (X - d)
 * equals the sum over the table of c[v] / (X - v): any other digit is a pole that only the left
 * side has, as long as there are fewer than p digits. Both sides are compared at a random point,
 * drawn after the counts were shared. The right side is linear in the counts. The left is added up
 * as one fraction N / D, in a tree, with no inversion and nothing opened.
 */
final class DigitLookup {
  private final Field field;
  private final Kernels kernels;
  private final long point;

  /** 1 / (point - v) for each v of the table. */
  private final long[] inverses;

  DigitLookup(Field field, Kernels kernels, int base, KeyStream coins) {
    this.field = field;
    this.kernels = kernels;
    long drawn;
    do {
      drawn = coins.elements(field, 1)[0];
    } while (drawn < base);
    point = drawn;
    inverses = kernels.modulus().invert(LongStream.range(0, base).map(v -> point - v).toArray());
  }

  /**
   * For each input peer's digits and counts, a share of N - D (right side), which is 0 if it was
   * honest. All have equally many digits.
   */
  long[] residues(Lane lane, List<long[]> digits, List<long[]> counts) {
    List<Fractions> level = new ArrayList<>();
    for (long[] some : digits) {
      long[] denominators = kernels.multiply(some, field.modulus() - 1, new long[some.length]);
      level.add(new Fractions(null, kernels.add(denominators, point, denominators)));
    }
    do {
      List<Row> rows = new ArrayList<>();
      level = level.stream().map(fractions -> fractions.halve(rows)).toList();
      lane.multiply(field, rows);
    } while (level.get(0).denominators.length > 1);

    int peers = level.size();
    long[] numerators = new long[peers];
    long[] denominators = new long[peers];
    long[] expected = new long[peers];
    for (int peer = 0; peer < peers; peer++) {
      numerators[peer] = requireNonNull(level.get(peer).numerators)[0];
      denominators[peer] = level.get(peer).denominators[0];
      expected[peer] = kernels.dot(counts.get(peer), 0, inverses, 0, inverses.length);
    }
    lane.multiply(field, List.of(Products.row(kernels, expected, denominators, expected)));
    return kernels.subtract(numerators, expected, expected);
  }

  /** Shared fractions still to be added up; without numerators, all of those are 1. */
  private final class Fractions {
    final long @Nullable [] numerators;
    final long[] denominators;

    Fractions(long @Nullable [] numerators, long[] denominators) {
      this.numerators = numerators;
      this.denominators = denominators;
    }

    /** Adds each fraction of the first half to one of the second, once the rows have been run. */
    Fractions halve(List<Row> rows) {
      long[] n = numerators;
      long[] d = denominators;
      int pairs = d.length / 2;
      int kept = d.length - pairs;
      long[] nextN = new long[kept];
      long[] nextD = new long[kept];
      if (kept > pairs) {
        nextN[pairs] = n == null ? 1 : n[pairs];
        nextD[pairs] = d[pairs];
      }
      if (n == null) {
        System.arraycopy(d, kept, nextN, 0, pairs);
        kernels.addTo(d, nextN, pairs);
      } else {
        Row.Source crossed =
            (at, count, block) -> {
              kernels.scaledProducts(n, at, d, kept + at, block, count);
              kernels.addScaledProducts(n, kept + at, d, at, block, count);
            };
        rows.add(new Row(crossed, nextN, 0, pairs));
      }
      Row.Source product =
          (at, count, block) -> kernels.scaledProducts(d, at, d, kept + at, block, count);
      rows.add(new Row(product, nextD, 0, pairs));
      return new Fractions(nextN, nextD);
    }
  }
}
