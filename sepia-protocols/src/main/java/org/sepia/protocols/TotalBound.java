package org.sepia.protocols;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;

/**
 * Holds each input peer's sketch to what its events could add up to. Bounds on the single cells
 * would let one peer fill them all, and so drown out the others in all but a cell of its choice.
 *
 * <p>The peer shares its total as a second column, whose bound is verified like any other. Where
 * the cells could add up to p or more, it shares a tree of subtotals, none of which can wrap
 * around.
 */
final class TotalBound {
  private final Column cells;
  private final Column totals;

  /** For each level of the tree, how many values of the level below it adds at a time. */
  private final List<Integer> runs = new ArrayList<>();

  /** For cells whose number is a power of two, unless all together stay below p. */
  TotalBound(Column cells, long max) {
    this.cells = cells;
    int subtotals = 0;
    long room = (cells.field().modulus() - 1) / cells.max();
    for (int left = cells.length(); left > 1; subtotals += left) {
      int run = left <= room ? left : (int) Long.highestOneBit(room);
      runs.add(run);
      left /= run;
    }
    totals = new Column(cells.field(), subtotals, max);
  }

  /** For cells that together stay below p, in equal parts that each have a limit of their own. */
  TotalBound(Column cells, long[] limits, long max) {
    this.cells = cells;
    runs.addAll(List.of(cells.length() / limits.length, limits.length));
    Bounds ranges =
        Bounds.vector(limits.length + 1, max).withMax(Longs.concat(limits, new long[] {max}));
    totals = new Column(cells.field(), ranges);
  }

  /** The cells, and in a verified job their subtotals. */
  List<Column> columns(Job job) {
    return job.isVerified() ? List.of(cells, totals) : List.of(cells);
  }

  List<long[]> share(Job job, long[] values) {
    if (!job.isVerified()) {
      return List.of(values);
    }
    List<long[]> levels = new ArrayList<>(List.of(values));
    for (int run : runs) {
      long[] below = levels.get(levels.size() - 1);
      long[] sums = new long[below.length / run];
      Arrays.setAll(sums, k -> Arrays.stream(below, k * run, (k + 1) * run).sum());
      levels.add(sums);
    }
    return List.of(values, Longs.concat(levels.subList(1, levels.size()).toArray(long[][]::new)));
  }

  /** By how much each subtotal differs from the sum of what lies below it. */
  List<SecretVector> violations(Inputs inputs) {
    List<SecretVector> differences = new ArrayList<>();
    for (int peer = 0; peer < inputs.count(); peer++) {
      SecretVector below = inputs.ofPeer(peer, 0);
      SecretVector claimed = inputs.ofPeer(peer, 1);
      int at = 0;
      for (int run : runs) {
        SecretVector sums = below.sums(run);
        below = claimed.slice(at, at + sums.length());
        at += sums.length();
        differences.add(sums.minus(below));
      }
    }
    return List.of(inputs.engine().concat(differences));
  }
}
