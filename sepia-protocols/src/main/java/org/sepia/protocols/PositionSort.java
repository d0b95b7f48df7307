package org.sepia.protocols;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;

/**
 * Sorts the input peers' values at each position of a vector. One sort serves a block of positions,
 * with the position as the high bits of the key. That costs the same for each value however many
 * peers there are, where comparing all pairs would grow with their number.
 */
final class PositionSort {
  /** The most values in a block, which bounds the memory. */
  private static final int BLOCK = 1 << 17;

  /**
   * Some neighbouring positions, in each of which every input peer has a row.
   *
   * @param values each less its position's minimum: by position, and within one ascending
   * @param origins where each value was before the sort: by position, and within one by peer
   */
  record Block(SecretVector values, SecretVector origins) {}

  private final Job job;
  private final Bounds bounds;
  private final Field field;
  private final int valueBits;

  PositionSort(Job job) {
    this.job = job;
    bounds = job.bounds();
    long span = LongMath.saturatedSubtract(Math.max(0, bounds.max()), Math.min(0, bounds.min()));
    field = Field.forComparison(Math.max(span, blockRows()));
    valueBits =
        bitLength(
            IntStream.range(0, bounds.isUniform() ? 1 : bounds.length())
                .mapToLong(i -> bounds.max(i) - bounds.min(i))
                .reduce(1, Math::max));
  }

  private static int bitLength(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  private long rows() {
    return (long) job.inputPeers() * bounds.length();
  }

  private long blockRows() {
    return Math.min(BLOCK, rows());
  }

  /** The input vector. */
  Column column() {
    return new Column(field, bounds);
  }

  /** The inputs and the outputs twice over, and for one block its keys' bits and the sort's own. */
  long memory() {
    long wordsInARow = 2L * (valueBits + bitLength(blockRows())) + 64;
    return Long.BYTES * (4 * rows() + blockRows() * wordsInARow);
  }

  /** What a step makes of each block in turn, one after another. */
  SecretVector map(Inputs inputs, Function<Block, SecretVector> step) {
    SecretVector all = inputs.column(0);
    int positions = BLOCK / inputs.count();
    List<SecretVector> parts = new ArrayList<>();
    for (int from = 0; from < bounds.length(); from += positions) {
      int count = Math.min(positions, bounds.length() - from);
      parts.add(step.apply(sorted(all, inputs.count(), from, count)));
    }
    return inputs.engine().concat(parts);
  }

  private Block sorted(SecretVector all, int peers, int from, int positions) {
    Engine engine = all.engine();
    int[] places = new int[positions * peers];
    long[] shifts = new long[places.length];
    Arrays.setAll(places, row -> (row % peers) * bounds.length() + from + row / peers);
    Arrays.setAll(shifts, row -> -bounds.min(from + row / peers));
    SecretVector values = all.at(places).plus(shifts);

    List<SecretVector> key = new ArrayList<>(values.bits(valueBits).bits());
    for (int bit = 0; bit < bitLength(positions - 1); bit++) {
      int place = bit;
      long[] digits = new long[places.length];
      Arrays.setAll(digits, row -> ((row / peers) >> place) & 1);
      key.add(engine.constant(field, digits));
    }
    SecretVector origins =
        engine.constant(field, IntStream.range(0, places.length).asLongStream().toArray());
    List<SecretVector> sorted = engine.sort(SecretBits.of(key), List.of(values, origins));
    return new Block(sorted.get(0), sorted.get(1));
  }
}
