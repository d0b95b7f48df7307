package org.sepia.internal.circuit;

import static org.sepia.internal.field.Modulus.lift;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.mpc.Field;

/**
 * One random mask r for each element of a vector x, for one use. Opening c = x + r shows nothing,
 * and turns questions about x into questions about the public c and the bits of r: x is c - r, plus
 * p if the sum wrapped around, which it did exactly when c &lt; r (Nishide and Ohta, 2007).
 */
public final class Masks {
  private final Lane lane;
  private final Field field;
  private final Kernels kernels;
  private final long[][] table;
  private final int width;
  private final int length;

  Masks(Lane lane, Field field, long[][] table) {
    this.lane = lane;
    this.field = field;
    this.kernels = lane.session().kernels(field);
    this.table = table;
    this.width = field.bits();
    this.length = table[0].length;
  }

  /** The shares of one bit of each mask. */
  public long[] bit(int index) {
    return table[index];
  }

  /** Opens c = x + r. */
  public long[] openMasked(long[] x) {
    long[] masked = new long[length];
    for (int place = width - 1; place >= 0; place--) {
      kernels.add(kernels.add(masked, masked, masked), bit(place), masked);
    }
    lane.open(field, List.of(new Row(Row.copying(kernels.add(masked, x, masked)), masked)));
    return masked;
  }

  /** The least significant bit of x. As p is odd, it is c0 XOR r0 XOR [c &lt; r]. */
  public long[] isOdd(long[] x) {
    long[] masked = openMasked(x);
    long[] wrapped = exceed(masked);
    long[] odd = new long[length];
    lane.multiply(field, List.of(Products.row(kernels, wrapped, bit(0), odd)));
    long p = field.modulus();
    long[] lowest = bit(0);
    for (int i = 0; i < length; i++) {
      long both = odd[i];
      long xor = lift(lift(wrapped[i] - both, p) + lift(lowest[i] - both, p) - p, p);
      odd[i] = (masked[i] & 1) == 0 ? xor : lift(1 - xor, p);
    }
    return odd;
  }

  /**
   * Whether c &lt; r: whether r has the one at the highest place where they differ.
   *
   * <p>The paper finds that place with a prefix-OR from the top, in l - 1 rounds. Here the same
   * prefix is folded as a tree, in log l rounds. For a range of digits, "greater" is greater(high)
   * + equal(high) greater(low), and "equal" is equal(high) equal(low).
   */
  public long[] exceed(long[] c) {
    List<Range> level = new ArrayList<>();
    for (int place = 0; place < width; place += 2) {
      level.add(digit(c, place));
    }
    while (level.size() > 1) {
      List<Range> next = new ArrayList<>();
      List<Row> rows = new ArrayList<>();
      for (int k = 0; k < level.size(); k += 2) {
        Range low = level.get(k);
        if (k + 1 == level.size()) {
          next.add(low);
          break;
        }
        Range high = level.get(k + 1);
        high.pending.add(new long[][] {high.equal, low.greater});
        next.add(high);
        if (k > 0) { // nothing lies below the lowest range, so its "equal" is never asked for
          rows.add(Products.row(kernels, high.equal, low.equal, low.equal));
          high.equal = low.equal;
        }
      }
      settle(next, rows);
      level = next;
    }
    return level.get(0).greater;
  }

  /**
   * Runs a level's round. Only a range that will be the low half of the next merge, or the whole,
   * needs its "greater" as a sharing; the others' products wait, to be reduced as one sum.
   */
  private void settle(List<Range> level, List<Row> rows) {
    Map<Range, long[]> sums = new LinkedHashMap<>();
    for (int k = 0; k == 0 || k + 1 < level.size(); k += 2) {
      Range range = level.get(k);
      Products products = new Products(kernels);
      range.pending.forEach(term -> products.plus(term[0], term[1]));
      // The first term's operand is not needed again, so its array can take the sum.
      long[] sum = range.pending.get(0)[1];
      rows.add(new Row(products, sum));
      sums.put(range, sum);
      range.pending.clear();
    }
    lane.multiply(field, rows);
    sums.forEach((range, sum) -> kernels.add(range.greater, sum, range.greater));
  }

  /**
   * Compares two bits of r with the same two of c. Given the product of r's two bits, the four
   * indicators of its digit are linear, and the public digit only picks among them.
   */
  private Range digit(long[] c, int place) {
    long p = field.modulus();
    long[] low = table[place];
    long[] high = place + 1 < width ? table[place + 1] : new long[length];
    long[] both = place + 1 < width ? table[width + place / 2] : high;
    long[] greater = new long[length];
    long[] equal = new long[length];
    long[] atLeast = {1, 0, 0, 0, 0};
    for (int i = 0; i < length; i++) {
      atLeast[1] = lift(high[i] + lift(low[i] - both[i], p) - p, p);
      atLeast[2] = high[i];
      atLeast[3] = both[i];
      int digit = (int) (c[i] >> place) & 3;
      greater[i] = atLeast[digit + 1];
      equal[i] = lift(atLeast[digit] - atLeast[digit + 1], p);
    }
    return new Range(greater, equal);
  }

  /** How r compares with c on a range of digits; "greater" is still short of the pending terms. */
  private static final class Range {
    final long[] greater;
    final List<long[][]> pending = new ArrayList<>();
    long[] equal;

    Range(long[] greater, long[] equal) {
      this.greater = greater;
      this.equal = equal;
    }
  }
}
