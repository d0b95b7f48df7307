package org.sepia.internal.order;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.sepia.internal.circuit.Products;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Modulus;
import org.sepia.mpc.Field;

/**
 * A stable radix sort on shared key bits, from the lowest digit up (Asharov et al., 2022).
 *
 * <p>The rows stay where they are. What is kept is each row's secret rank by the digits seen so
 * far. To put the next digit in that order, the ranks are shuffled along with it and opened: a
 * permutation composed with a uniformly random one is uniformly random, so this shows nothing.
 */
public final class RadixSort {
  /** Three bits a pass cost as little as two, in fewer rounds. */
  private static final int DIGIT_BITS = 3;

  private final Lane lane;
  private final Field field;
  private final Kernels kernels;
  private final int rows;

  /** A sort of so many rows, fewer than p, whose key bits are in this field. */
  public RadixSort(Lane lane, Field field, int rows) {
    this.lane = lane;
    this.field = field;
    this.kernels = lane.session().kernels(field);
    this.rows = rows;
  }

  /** Shares of each row's place in the sorted order, for keys with these bits, lowest first. */
  public long[] ranks(List<long[]> bits, Supplier<Shuffle> shuffles) {
    List<List<long[]>> digits = Lists.partition(bits, DIGIT_BITS);
    long[] ranks = countingSort(digits.get(0));
    for (List<long[]> digit : digits.subList(1, digits.size())) {
      Shuffle shuffle = shuffles.get();
      List<long[]> columns = new ArrayList<>(digit);
      columns.add(ranks);
      long[][] shuffled = shuffle.apply(lane, kernels, columns.toArray(long[][]::new));
      int[] places = openPlaces(shuffled[digit.size()]);
      long[] next =
          countingSort(
              Arrays.stream(shuffled, 0, digit.size()).map(bit -> place(bit, places)).toList());
      long[] ofShuffledRows = new long[rows];
      for (int i = 0; i < rows; i++) {
        ofShuffledRows[i] = next[places[i]];
      }
      ranks = shuffle.undo(lane, kernels, ofShuffledRows)[0];
    }
    return ranks;
  }

  /** Opens ranks, which must have been shuffled. */
  public int[] openPlaces(long[] shuffledRanks) {
    long[] opened = new long[rows];
    lane.open(field, List.of(new Row(Row.copying(shuffledRanks), opened)));
    int[] places = new int[rows];
    BitSet seen = new BitSet(rows);
    for (int i = 0; i < rows; i++) {
      checkState(
          opened[i] < rows && !seen.get((int) opened[i]),
          "A sort was given key bits other than 0 and 1. Verification would name the input peer.");
      places[i] = (int) opened[i];
      seen.set(places[i]);
    }
    return places;
  }

  /** A column with each row moved to its place. */
  public static long[] place(long[] column, int[] places) {
    long[] placed = new long[column.length];
    for (int i = 0; i < placed.length; i++) {
      placed[places[i]] = column[i];
    }
    return placed;
  }

  /** A row's place is the number of rows with a smaller digit, and of earlier ones with its own. */
  private long[] countingSort(List<long[]> bits) {
    List<long[]> indicators = indicators(bits);
    Modulus modulus = kernels.modulus();
    long[] before = new long[indicators.size()];
    for (int d = 1; d < before.length; d++) {
      before[d] = modulus.add(before[d - 1], kernels.sum(indicators.get(d - 1), 0, rows));
    }
    long[] candidates = new long[Row.BLOCK];
    Row.Source place =
        (position, count, block) -> {
          Arrays.fill(block, 0, count, 0);
          for (int d = 0; d < before.length; d++) {
            before[d] =
                kernels.runningSums(before[d], indicators.get(d), position, candidates, count);
            kernels.addScaledProducts(candidates, 0, indicators.get(d), position, block, count);
          }
        };
    long[] places = new long[rows];
    lane.multiply(field, List.of(new Row(place, places)));
    return places;
  }

  /** For each value of the digit, whether a row has it. */
  private List<long[]> indicators(List<long[]> bits) {
    long[] ones = new long[rows];
    Arrays.fill(ones, 1);
    List<long[]> indicators = new ArrayList<>(List.of(ones));
    for (long[] bit : bits) {
      // Each indicator splits in two by this bit. They add up to 1, so one product is free.
      long[][] withBit = new long[indicators.size()][];
      List<Row> products = new ArrayList<>();
      for (int d = 1; d < withBit.length; d++) {
        withBit[d] = new long[rows];
        products.add(Products.row(kernels, indicators.get(d), bit, withBit[d]));
      }
      lane.multiply(field, products);
      withBit[0] = bit.clone();
      for (int d = withBit.length - 1; d >= 0; d--) {
        if (d > 0) {
          kernels.subtract(withBit[0], withBit[d], withBit[0]);
        }
        kernels.subtract(indicators.get(d), withBit[d], indicators.get(d));
      }
      indicators.addAll(List.of(withBit));
    }
    return indicators;
  }
}
