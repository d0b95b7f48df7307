package org.sepia.internal.circuit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.mpc.Field;

/**
 * Makes masks: uniformly random field elements r, shared bit by bit. It draws l random bits, and
 * discards the tries that spell a number above p - 1. What it opens tells which were discarded, and
 * nothing about those that are kept.
 *
 * <p>A table of masks has a column for each: l rows of bits, lowest first, and then for each two
 * neighbouring bits their product.
 */
public final class MaskFactory {
  private final Lane lane;
  private final Field field;
  private final Kernels kernels;
  private final int width;
  private final long largest;

  /** A factory on this lane. */
  public MaskFactory(Lane lane, Field field) {
    this.lane = lane;
    this.field = field;
    this.kernels = lane.session().kernels(field);
    this.width = field.bits();
    this.largest = field.modulus() - 1;
  }

  /** Makes so many masks for the lane's stock. */
  public void prepare(int count) {
    lane.stock().add(field, make(count), count);
  }

  /** So many masks, from the stock as far as it goes. */
  public Masks take(int count) {
    if (lane.stock().size(field) == 0) {
      return new Masks(lane, field, make(count));
    }
    long[][] table = new long[width + width / 2][count];
    int taken = lane.stock().take(field, table);
    if (taken < count) {
      long[][] rest = make(count - taken);
      for (int row = 0; row < table.length; row++) {
        System.arraycopy(rest[row], 0, table[row], taken, count - taken);
      }
    }
    return new Masks(lane, field, table);
  }

  private long[][] make(int count) {
    long[][] table = Arrays.copyOf(bitsBelowP(count), width + width / 2);
    List<Row> rows = new ArrayList<>();
    for (int k = 0; k < width / 2; k++) {
      table[width + k] = new long[count];
      rows.add(Products.row(kernels, table[2 * k], table[2 * k + 1], table[width + k]));
    }
    lane.multiply(field, rows);
    return table;
  }

  /** The l rows of bits of so many uniformly random elements. */
  public long[][] bitsBelowP(int count) {
    long[][] kept = null;
    int have = 0;
    do {
      long[][] tries = new long[width][triesFor(count - have)];
      int[] good = draw(tries);
      if (kept == null && good.length == count && tries[0].length == count) {
        return tries;
      }
      kept = kept == null ? new long[width][count] : kept;
      int more = Math.min(good.length, count - have);
      for (int bit = 0; bit < width; bit++) {
        for (int i = 0; i < more; i++) {
          kept[bit][have + i] = tries[bit][good[i]];
        }
      }
      have += more;
    } while (have < count);
    return kept;
  }

  /** Enough tries, by three standard deviations, that a second attempt is rarely needed. */
  private int triesFor(int wanted) {
    double discarded = 1 - (double) largest / (1L << width);
    return wanted * discarded < 0.01
        ? wanted
        : (int) Math.ceil((wanted + 3 * Math.sqrt(wanted * discarded)) / (1 - discarded));
  }

  /** Fills the rows with random bits, and returns the columns whose number is below p. */
  private int[] draw(long[][] bits) {
    int tries = bits[0].length;
    boolean fewOnes = 2 * Long.bitCount(largest) <= width;
    long[] blinding = new long[fewOnes ? 0 : tries];
    Randomness.fill(lane, field, bits, blinding);
    long[] test = fewOnes ? zeroIfBelowP(bits) : zeroIfAboveLargest(bits, blinding);
    lane.open(field, List.of(new Row(Row.copying(test), test)));
    return IntStream.range(0, tries).filter(i -> (test[i] == 0) == fewOnes).toArray();
  }

  /*
   * r > p - 1 exactly when, at some place where p - 1 has a zero, r has a one and also has every
   * one-bit that p - 1 has above that place. The two tests below count such places: one costs a
   * multiplication for each one-bit of p - 1, the other for each zero.
   */

  /** The number of such places. It is 0 for every try that is kept, so it can be opened as is. */
  private long[] zeroIfBelowP(long[][] bits) {
    Products places = new Products(kernels);
    long[] allOnesAbove = bits[width - 1];
    for (int i = width - 2; i >= 0; i--) {
      if ((largest >> i & 1) == 0) {
        places.plus(allOnesAbove, bits[i]);
      } else {
        long[] next = new long[allOnesAbove.length];
        lane.multiply(field, List.of(Products.row(kernels, allOnesAbove, bits[i], next)));
        allOnesAbove = next;
      }
    }
    long[] count = new long[allOnesAbove.length];
    lane.multiply(field, List.of(new Row(places, count)));
    return count;
  }

  /**
   * The product, over those places, of how many of the needed bits r lacks, times a random element.
   * For a try that is kept it is uniform among the elements other than 0.
   */
  private long[] zeroIfAboveLargest(long[][] bits, long[] blinding) {
    List<long[]> factors = new ArrayList<>(List.of(blinding));
    long[] present = new long[blinding.length];
    long needed = 0;
    for (int i = width - 1; i >= 0; i--) {
      if ((largest >> i & 1) == 1) {
        kernels.add(present, bits[i], present);
        needed++;
      } else {
        long[] lacking = kernels.add(present, bits[i], new long[blinding.length]);
        factors.add(kernels.add(lacking, kernels.modulus().reduce(-needed - 1), lacking));
      }
    }
    return Products.ofAll(lane, field, factors);
  }
}
