package org.sepia.protocols;

import static org.sepia.protocols.WordEvents.bitsOf;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;

/**
 * Sorts the input peers' values at each position of a vector, a block of positions at a time. A
 * value takes about 1.4 log n comparisons, where comparing all pairs would take n.
 */
final class PositionSort {
  /** The most values in a block, which bounds the memory. */
  private static final int BLOCK = 1 << 18;

  /** The working memory for each value of a block. */
  private static final int WORDS_EACH = 32;

  /**
   * Some neighbouring positions, one after another, each with a row for every input peer.
   *
   * @param values each less its position's minimum, ascending within the position
   * @param peers whose each value is
   */
  record Block(SecretWords values, SecretWords peers) {}

  private final Job job;
  private final Bounds bounds;
  private final Field field;
  private final int valueBits;

  PositionSort(Job job) {
    this.job = job;
    bounds = job.bounds();
    long span = LongMath.saturatedSubtract(Math.max(0, bounds.max()), Math.min(0, bounds.min()));
    field = Field.forComparison(span);
    valueBits =
        bitsOf(
            IntStream.range(0, bounds.isUniform() ? 1 : bounds.length())
                .mapToLong(i -> bounds.max(i) - bounds.min(i))
                .reduce(1, Math::max));
  }

  /** The input vector. */
  Column column() {
    return new Column(field, bounds);
  }

  /** The inputs and the outputs twice over, and one block. */
  long memory() {
    long rows = (long) job.inputPeers() * bounds.length();
    return Long.BYTES * (4 * rows + WORDS_EACH * Math.min(BLOCK, rows));
  }

  /** What a step makes of each block in turn. */
  <T> List<T> map(Inputs inputs, Function<Block, T> step) {
    SecretVector all = inputs.column(0);
    int positions = BLOCK / inputs.count();
    List<T> parts = new ArrayList<>();
    for (int from = 0; from < bounds.length(); from += positions) {
      int count = Math.min(positions, bounds.length() - from);
      parts.add(step.apply(sorted(all, inputs.count(), from, count)));
    }
    return parts;
  }

  private Block sorted(SecretVector all, int peers, int from, int positions) {
    int[] places = new int[positions * peers];
    long[] shifts = new long[places.length];
    long[] owners = new long[places.length];
    Arrays.setAll(places, row -> (row % peers) * bounds.length() + from + row / peers);
    Arrays.setAll(shifts, row -> -bounds.min(from + row / peers));
    Arrays.setAll(owners, row -> row % peers);
    int peerBits = bitsOf(peers - 1);
    SecretWords values = all.at(places).plus(shifts).toWords(valueBits);
    SecretWords rows = all.engine().words(peerBits, owners).join(values).sort(valueBits, peers);
    return new Block(rows.bits(peerBits, rows.width()), rows.bits(0, peerBits));
  }
}
