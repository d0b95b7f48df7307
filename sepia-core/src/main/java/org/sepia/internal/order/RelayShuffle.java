package org.sepia.internal.order;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sepia.internal.engine.GroupStreams;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;

/**
 * A shuffle in which every group of t + 1 out of 2t + 1 members takes a turn, so that for any t
 * members there is a turn without them (Laur, Willemson and Zhang, 2011). In its turn a group holds
 * the rows as an additive sharing, and each member reorders its terms by the group's permutation.
 *
 * <p>The groups follow each other in revolving-door order: one member leaves and one joins. So a
 * turn costs one element a row in all, not a dealing by each member.
 */
final class RelayShuffle implements Shuffle {
  private final List<int[]> groups;

  /** For the groups this member is in, by index: where each row comes from. */
  private final Map<Integer, int[]> permutations = new HashMap<>();

  private RelayShuffle(List<int[]> groups, Map<Integer, KeyStream> streams, int rows, int run) {
    this.groups = groups;
    streams.forEach((group, stream) -> permutations.put(group, stream.permutation(rows, run)));
  }

  static Supplier<Shuffle> supply(Lane lane, int rows, int run) {
    Committee committee = lane.session().committee();
    int t = committee.threshold();
    checkState(
        committee.size() > 2 * t,
        "Shuffling needs %s privacy peers, and only %s are live.",
        2 * t + 1,
        committee.size());
    List<int[]> groups = revolvingDoor(2 * t + 1, t + 1);
    Map<Integer, KeyStream> streams = GroupStreams.agree(lane, groups);
    return () -> new RelayShuffle(groups, streams, rows, run);
  }

  /** All k-subsets of 0 ... n - 1, each differing from the one before in a single member. */
  static List<int[]> revolvingDoor(int n, int k) {
    if (k == 0 || k == n) {
      return List.of(IntStream.range(0, k).toArray());
    }
    List<int[]> groups = new ArrayList<>(revolvingDoor(n - 1, k));
    for (int[] smaller : Lists.reverse(revolvingDoor(n - 1, k - 1))) {
      groups.add(Ints.concat(smaller, new int[] {n - 1}));
    }
    return groups;
  }

  @Override
  public long[][] apply(Lane lane, Arithmetic field, long[]... columns) {
    return relay(lane, field, columns, false);
  }

  @Override
  public long[][] undo(Lane lane, Arithmetic field, long[]... columns) {
    return relay(lane, field, columns, true);
  }

  private long[][] relay(Lane lane, Arithmetic field, long[][] columns, boolean backwards) {
    List<int[]> turns = backwards ? Lists.reverse(groups) : groups;
    long weight = lane.weight(field, turns.get(0));
    long[][] terms = new long[columns.length][];
    Arrays.setAll(terms, c -> field.terms(columns[c], weight));
    long[][] next = new long[columns.length][terms[0].length];
    for (int turn = 0; turn < turns.size(); turn++) {
      // A member outside the group has no permutation, and is never asked for its terms.
      int[] known =
          permutations.getOrDefault(backwards ? turns.size() - 1 - turn : turn, new int[0]);
      int[] order = backwards ? inverse(known) : known;
      boolean last = turn + 1 == turns.size();
      int stride = last ? field.stride() : 1;
      long[][] into = stride > 1 ? new long[columns.length][columns[0].length] : next;
      List<Row> rows = new ArrayList<>();
      for (int c = 0; c < columns.length; c++) {
        long[] column = terms[c];
        rows.add(new Row(Row.widening(row -> column[order[row]], stride), into[c]));
      }
      if (last) {
        lane.deal(field, turns.get(turn), 1, rows);
      } else {
        lane.handOver(field.additive(), turns.get(turn), turns.get(turn + 1), rows);
      }
      next = terms;
      terms = into;
    }
    return terms;
  }

  static int[] inverse(int[] permutation) {
    int[] inverse = new int[permutation.length];
    for (int i = 0; i < inverse.length; i++) {
      inverse[permutation[i]] = i;
    }
    return inverse;
  }
}
