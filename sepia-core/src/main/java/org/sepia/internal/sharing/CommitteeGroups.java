package org.sepia.internal.sharing;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.sepia.internal.field.Arithmetic;

/**
 * The groups of an active committee: each is the committee less t members, so 2t + 1 of them. If at
 * most t members cheat, some group is wholly honest. They are numbered alike at every member.
 */
public final class CommitteeGroups {
  private final Committee committee;
  private final List<int[]> members;
  private final int[] own;
  private final Map<Long, long[]> sharesOfOne = new ConcurrentHashMap<>();

  /** The groups of this committee. */
  public CommitteeGroups(Committee committee) {
    this.committee = committee;
    members = subsets(committee.size(), committee.size() - committee.threshold());
    own = IntStream.range(0, count()).filter(g -> contains(g, committee.self())).toArray();
  }

  /**
   * Every so many of the numbers below n, each in ascending order. Those with a lower last number
   * come first. The engine's steps and a noisy submission's layout depend on that order.
   */
  public static List<int[]> subsets(int n, int size) {
    if (size == 0) {
      return List.of(new int[0]);
    }
    List<int[]> subsets = new ArrayList<>();
    for (int last = size - 1; last < n; last++) {
      for (int[] rest : subsets(last, size - 1)) {
        subsets.add(Ints.concat(rest, new int[] {last}));
      }
    }
    return subsets;
  }

  /** How many there are: 4, 21 or 120. */
  public int count() {
    return members.size();
  }

  /** Each group's members in ascending order, which must not be changed. */
  public List<int[]> members() {
    return members;
  }

  /** Whether a group has a member. */
  public boolean contains(int group, int member) {
    return Ints.contains(members.get(group), member);
  }

  /** The groups that this member is in, which must not be changed. */
  public int[] own() {
    return own;
  }

  /** The group of these 2t + 1 members. */
  public int of(int... some) {
    int[] sorted = Arrays.stream(some).sorted().toArray();
    return Iterables.indexOf(members, group -> Arrays.equals(group, sorted));
  }

  /**
   * This member's share of a 1 that a group knows: its value of the polynomial of degree t that is
   * 1 at 0 and vanishes outside the group. So whatever a group knows is shared without a message,
   * and cannot be malformed (Cramer, Damgård and Ishai, 2005).
   */
  public long shareOfOne(Arithmetic field, int group) {
    return sharesOfOne.computeIfAbsent(field.id(), unused -> sharesOfOne(field))[group];
  }

  private long[] sharesOfOne(Arithmetic field) {
    long[] shares = new long[count()];
    for (int group : own) {
      int[] outside =
          IntStream.range(0, committee.size()).filter(m -> !contains(group, m)).toArray();
      long[] points = Longs.concat(new long[1], committee.points(outside));
      shares[group] = field.weights(points, committee.point(committee.self()))[0];
    }
    return shares;
  }
}
