package org.sepia.internal.order;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Arithmetic;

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

  NetworkShuffle(Lane lane, int rows, int run) {
    this.rows = rows;
    this.dealers = lane.nextDealers();
    int top = Integer.highestOneBit(Math.max(0, rows - 1));
    for (int bit = top; bit > 0; bit >>= 1) {
      layers.add(new Layer(bit, 0, bit));
      for (int span = top; span > bit; span >>= 1) {
        layers.add(new Layer(bit, bit, span - bit));
      }
    }
    int[] order = lane.ownRandom().permutation(rows, run);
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
  public long[][] apply(Lane lane, Arithmetic field, long[]... columns) {
    return pass(lane, field, columns, false);
  }

  @Override
  public long[][] undo(Lane lane, Arithmetic field, long[]... columns) {
    return pass(lane, field, columns, true);
  }

  private long[][] pass(Lane lane, Arithmetic field, long[][] columns, boolean backwards) {
    long[][] result = Arrays.stream(columns).map(long[]::clone).toArray(long[][]::new);
    int steps = dealers.length * layers.size();
    for (int k = 0; k < steps; k++) {
      int step = backwards ? steps - 1 - k : k;
      runLayer(lane, field, result, dealers[step / layers.size()], step % layers.size());
    }
    return result;
  }

  private void runLayer(Lane lane, Arithmetic field, long[][] columns, int dealer, int layer) {
    int[] upper = layers.get(layer).upperRows(rows);
    int[] lower = Arrays.stream(upper).map(row -> row + layers.get(layer).distance()).toArray();
    int stride = field.stride();
    long[] swaps = new long[upper.length * stride];
    Row.Source setting = Row.widening(k -> settings.get(layer).get(k) ? field.one() : 0, stride);
    lane.deal(field, new int[] {dealer}, 1, List.of(new Row(setting, swaps)));
    long[][] moves = new long[columns.length][];
    List<Row> products = new ArrayList<>();
    for (int c = 0; c < columns.length; c++) {
      long[] move = gather(columns[c], lower, stride);
      field.subtractFrom(gather(columns[c], upper, stride), move, move.length);
      products.add(
          new Row(
              (at, count, block) -> field.scaledProducts(swaps, at, move, at, block, count), move));
      moves[c] = move;
    }
    lane.multiply(field, products);
    for (int c = 0; c < columns.length; c++) {
      long[] above = gather(columns[c], upper, stride);
      long[] below = gather(columns[c], lower, stride);
      field.addTo(moves[c], above, above.length);
      field.subtractFrom(moves[c], below, below.length);
      for (int k = 0; k < upper.length; k++) {
        System.arraycopy(above, k * stride, columns[c], upper[k] * stride, stride);
        System.arraycopy(below, k * stride, columns[c], lower[k] * stride, stride);
      }
    }
  }

  private static long[] gather(long[] column, int[] rows, int stride) {
    long[] gathered = new long[rows.length * stride];
    Arrays.setAll(gathered, i -> column[rows[i / stride] * stride + i % stride]);
    return gathered;
  }
}
