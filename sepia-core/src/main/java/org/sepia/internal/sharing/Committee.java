package org.sepia.internal.sharing;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.sepia.internal.field.Arithmetic;

/**
 * The privacy peers that run one computation, as one of them sees it. They may be fewer than the
 * job has: each keeps the point at which input peers evaluated its shares.
 *
 * @param members the live privacy peers, in the same order at each of them
 * @param threshold the degree t of the sharings
 * @param self the index in {@code members} of this privacy peer
 * @param active whether up to t of them may cheat, which takes exactly 3t + 1
 */
public record Committee(List<Member> members, int threshold, int self, boolean active) {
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
    if (active) {
      Threshold.checkActive(members.size(), threshold);
      checkArgument(
          members.size() == Threshold.activeCommittee(threshold),
          "An active committee has exactly 3t + 1 members, not %s at t = %s.",
          members.size(),
          threshold);
    }
  }

  /** The passive committee of all a job's privacy peers, in the job's order. */
  public static Committee ofAll(List<String> names, int threshold, int self) {
    return new Committee(
        IntStream.range(0, names.size()).mapToObj(i -> new Member(names.get(i), i + 1)).toList(),
        threshold,
        self,
        false);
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

  /** The members other than this one, in ring order. */
  public int[] others() {
    return run(self + 1, size() - 1);
  }

  /** A member's point. */
  public int point(int member) {
    return members.get(member).point();
  }

  /** The points of these members. */
  public long[] points(int... indices) {
    return Arrays.stream(indices).mapToLong(this::point).toArray();
  }

  /** This member's weight in interpolating from the given members to a point, or 0 if not one. */
  public long weight(Arithmetic field, int[] from, long point) {
    int place = Ints.indexOf(from, self);
    return place < 0 ? 0 : field.weights(points(from), point)[place];
  }

  /** The values at a point of the polynomials through some members' shares, which go by member. */
  public long[] interpolate(Arithmetic field, long[][] shares, int[] from, long point) {
    long[][] known = Arrays.stream(from).mapToObj(member -> shares[member]).toArray(long[][]::new);
    long[] values = new long[known[0].length];
    field.combination(field.weights(points(from), point)).apply(known, 0, values, 0, values.length);
    return values;
  }

  /** The highest point of a member. */
  public int lastPoint() {
    return members.stream().mapToInt(Member::point).max().orElseThrow();
  }
}
