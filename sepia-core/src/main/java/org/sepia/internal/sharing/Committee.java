package org.sepia.internal.sharing;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The privacy peers that run one computation, as one of them sees it. They may be fewer than the
 * job has: each keeps the point at which input peers evaluated its shares.
 *
 * @param members the live privacy peers, in the same order at each of them
 * @param threshold the degree t of the sharings
 * @param self the index in {@code members} of this privacy peer
 */
public record Committee(List<Member> members, int threshold, int self) {
  /**
   * A privacy peer.
   *
   * @param name its name, for error messages
   * @param point its place among all the job's privacy peers, counted from 1
   */
  public record Member(String name, int point) {}

  /** Checks that the points are distinct and that none is 0, where the secret itself lies. */
  public Committee {
    members = List.copyOf(members);
    checkArgument(
        threshold >= 1 && members.size() > threshold,
        "%s privacy peers are too few for threshold %s.",
        members.size(),
        threshold);
    checkArgument(self >= 0 && self < members.size(), "This peer is not in the committee.");
    checkArgument(
        members.stream().mapToInt(Member::point).filter(x -> x > 0).distinct().count()
            == members.size(),
        "The privacy peers' points must be distinct and positive.");
  }

  /** The committee of all a job's privacy peers, in the job's order. */
  public static Committee ofAll(List<String> names, int threshold, int self) {
    return new Committee(
        IntStream.range(0, names.size()).mapToObj(i -> new Member(names.get(i), i + 1)).toList(),
        threshold,
        self);
  }

  /** The number of members. */
  public int size() {
    return members.size();
  }

  /** A member's name. */
  public String name(int member) {
    return members.get(member).name();
  }

  /** The member so many places after another, with the members in a ring. */
  public int after(int member, int places) {
    return Math.floorMod(member + places, size());
  }

  /** How many places round the ring it is from one member to another. */
  public int distance(int from, int to) {
    return Math.floorMod(to - from, size());
  }

  /** So many consecutive members, starting with {@code first}. */
  public int[] run(int first, int count) {
    int[] run = new int[count];
    Arrays.setAll(run, k -> after(first, k));
    return run;
  }

  /** A member's point. */
  public int point(int member) {
    return members.get(member).point();
  }

  /** The points of these members. */
  public long[] points(int... indices) {
    return Arrays.stream(indices).mapToLong(this::point).toArray();
  }

  /** The highest point of a member. */
  public int lastPoint() {
    return members.stream().mapToInt(Member::point).max().orElseThrow();
  }
}
