package org.sepia.internal.order;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.sepia.internal.circuit.Products;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Modulus;
import org.sepia.mpc.Field;

/**
 * A shuffle whose cost grows only polynomially with the threshold: t + 1 members each apply a
 * permutation of their own, by dealing the setting of every switch in a fixed network.
 *
 * <p>The network is Batcher's merge exchange (Knuth, 5.2.2 M), which sorts any number of rows. A
 * member sorts a random permutation with it, and notes which comparisons swapped.
 */
final class NetworkShuffle implements Shuffle {
  /** Switches between each row i with {@code (i & bit) == side} and the row {@code distance} on. */
  private record Layer(int bit, int side, int distance) {
    int[] upperRows(int rows) {
      return IntStream.range(0, rows - distance).filter(i -> (i & bit) == side).toArray();
    }
  }

  private final int rows;
  private final int[] dealers;
  private final List<Layer> layers = new ArrayList<>();

  /** For each layer, which of its switches swap in this member's own permutation. */
  private final List<BitSet> settings = new ArrayList<>();

  NetworkShuffle(Lane lane, int rows) {
    this.rows = rows;
    this.dealers = lane.nextDealers();
    int top = Integer.highestOneBit(Math.max(0, rows - 1));
    for (int bit = top; bit > 0; bit >>= 1) {
      layers.add(new Layer(bit, 0, bit));
      for (int span = top; span > bit; span >>= 1) {
        layers.add(new Layer(bit, bit, span - bit));
      }
    }
    int[] order = lane.ownRandom().permutation(rows);
    for (Layer layer : layers) {
      int[] upper = layer.upperRows(rows);
      BitSet swaps = new BitSet();
      for (int k = 0; k < upper.length; k++) {
        int a = order[upper[k]];
        int b = order[upper[k] + layer.distance()];
        swaps.set(k, a > b);
        order[upper[k]] = Math.min(a, b);
        order[upper[k] + layer.distance()] = Math.max(a, b);
      }
      settings.add(swaps);
    }
  }

  @Override
  public long[][] apply(Lane lane, Field field, long[]... columns) {
    return pass(lane, field, columns, false);
  }

  @Override
  public long[][] undo(Lane lane, Field field, long[]... columns) {
    return pass(lane, field, columns, true);
  }

  private long[][] pass(Lane lane, Field field, long[][] columns, boolean backwards) {
    long[][] result = Arrays.stream(columns).map(long[]::clone).toArray(long[][]::new);
    int steps = dealers.length * layers.size();
    for (int k = 0; k < steps; k++) {
      int step = backwards ? steps - 1 - k : k;
      runLayer(lane, field, result, dealers[step / layers.size()], step % layers.size());
    }
    return result;
  }

  private void runLayer(Lane lane, Field field, long[][] columns, int dealer, int layer) {
    Kernels kernels = lane.session().kernels(field);
    Modulus modulus = kernels.modulus();
    int[] upper = layers.get(layer).upperRows(rows);
    int distance = layers.get(layer).distance();
    long[] swaps = new long[upper.length];
    Arrays.setAll(swaps, k -> settings.get(layer).get(k) ? 1 : 0);
    lane.deal(field, new int[] {dealer}, 1, List.of(new Row(Row.copying(swaps), swaps)));

    long[][] moves = new long[columns.length][upper.length];
    List<Row> products = new ArrayList<>();
    for (int c = 0; c < columns.length; c++) {
      long[] x = columns[c];
      Arrays.setAll(moves[c], k -> modulus.subtract(x[upper[k] + distance], x[upper[k]]));
      products.add(Products.row(kernels, swaps, moves[c], moves[c]));
    }
    lane.multiply(field, products);
    for (int c = 0; c < columns.length; c++) {
      long[] x = columns[c];
      for (int k = 0; k < upper.length; k++) {
        x[upper[k]] = modulus.add(x[upper[k]], moves[c][k]);
        x[upper[k] + distance] = modulus.subtract(x[upper[k] + distance], moves[c][k]);
      }
    }
  }
}
