package org.sepia.internal.order;

import java.util.function.Supplier;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.field.Arithmetic;

/**
 * A uniformly random permutation that no t members know, and that can be applied to sharings in any
 * field. It is a composition of permutations, one at least of which is hidden from any t members.
 */
public interface Shuffle {
  /** Above this threshold there are too many groups for a {@link RelayShuffle}: 6,435 at t = 7. */
  int MAX_RELAY_THRESHOLD = 6;

  /** Fresh sharings of the columns, in the shuffled order. */
  long[][] apply(Lane lane, Arithmetic field, long[]... columns);

  /** Fresh sharings of shuffled columns, in the order they had before. */
  long[][] undo(Lane lane, Arithmetic field, long[]... columns);

  /** A supply of independent shuffles of so many rows, each of which stays within its run. */
  static Supplier<Shuffle> supply(Lane lane, int rows, int run) {
    if (lane.isActive()) {
      return () -> new GroupShuffle(lane.active(), rows, run);
    }
    return lane.session().committee().threshold() <= MAX_RELAY_THRESHOLD
        ? RelayShuffle.supply(lane, rows, run)
        : () -> new NetworkShuffle(lane, rows, run);
  }
}
