package org.sepia.internal.order;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sepia.internal.engine.ActiveLane;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.KeyStream;

/**
 * The shuffle of an active committee. Each group in turn reorders its shares by a permutation from
 * its key, and reshares them. The turn of a wholly honest group shows the cheats nothing.
 *
 * <p>Each turn's errors have coefficients of their own in the check. So one that a cheat adds in
 * one turn is not made up for by taking it off in a later one, which would test a guess at the
 * order.
 */
final class GroupShuffle implements Shuffle {
  private final int rows;
  private final int run;

  /** For the groups this member is in: the key of the permutation, which is far smaller than it. */
  private final Map<Integer, byte[]> keys = new HashMap<>();

  GroupShuffle(ActiveLane lane, int rows, int run) {
    this.rows = rows;
    this.run = run;
    for (int group : lane.groups().own()) {
      keys.put(group, lane.stream(group).nextKey());
    }
  }

  @Override
  public long[][] apply(Lane lane, Arithmetic field, long[]... columns) {
    return pass(lane.active(), field, columns, false);
  }

  @Override
  public long[][] undo(Lane lane, Arithmetic field, long[]... columns) {
    return pass(lane.active(), field, columns, true);
  }

  private long[][] pass(ActiveLane lane, Arithmetic field, long[][] columns, boolean backwards) {
    int turns = lane.groups().count();
    long[][][] buffers = new long[2][columns.length][columns[0].length];
    long[][] shares = columns;
    for (int turn = 0; turn < turns; turn++) {
      int group = backwards ? turns - 1 - turn : turn;
      byte[] key = keys.get(group);
      // A member outside the group has no permutation, and is never asked for its shares.
      int[] known = key == null ? new int[0] : new KeyStream(key).permutation(rows, run);
      int[] order = backwards ? RelayShuffle.inverse(known) : known;
      List<Row> reordered = new ArrayList<>();
      for (int c = 0; c < columns.length; c++) {
        reordered.add(new Row(gathering(shares[c], order, field.stride()), buffers[turn % 2][c]));
      }
      lane.reshare(field, group, reordered);
      shares = buffers[turn % 2];
    }
    return shares;
  }

  private static Row.Source gathering(long[] column, int[] order, int stride) {
    return (position, count, block) -> {
      for (int plane = 0; plane < stride; plane++) {
        for (int i = plane, row = position / stride; i < count; i += stride, row++) {
          block[i] = column[order[row] * stride + plane];
        }
      }
    };
  }
}
