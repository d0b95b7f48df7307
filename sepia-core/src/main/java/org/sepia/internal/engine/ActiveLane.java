package org.sepia.internal.engine;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.CommitteeGroups;
import org.sepia.internal.sharing.KeyStream;

/**
 * What a lane has in an active session: a stream for each group that this member is in, the
 * resharings that take the place of dealings, and their checks. No member ever deals a value of its
 * own, so there is none that it could deal malformed, or differently in two fields.
 */
public final class ActiveLane {
  private final Lane lane;
  private final HashCode path;
  private final Checks checks;
  private final @Nullable KeyStream[][] streams;

  ActiveLane(Lane lane, HashCode path, @Nullable ActiveLane parent) {
    this.lane = lane;
    this.path = path;
    Committee committee = lane.session().committee();
    streams = new KeyStream[2][IntMath.binomial(committee.size(), committee.threshold())];
    checks = new Checks(lane, parent == null ? null : parent.checks);
  }

  private GroupKeys keys() {
    return lane.session().groupKeys();
  }

  /** The committee's groups. */
  public CommitteeGroups groups() {
    return keys().groups();
  }

  /** The checks that come before this lane's next opening. */
  public Checks checks() {
    return checks;
  }

  /** What one of this member's groups knows. All its members must draw from it alike. */
  public KeyStream stream(int group) {
    return stream(streams[0], group, GroupKeys.Use.TERMS);
  }

  /** The coefficients of the group with this place among this member's. */
  KeyStream coefficients(int place) {
    return stream(streams[1], groups().own()[place], GroupKeys.Use.COEFFICIENTS);
  }

  private KeyStream stream(@Nullable KeyStream[] made, int group, GroupKeys.Use use) {
    KeyStream stream = made[group];
    if (stream == null) {
      stream = keys().stream(path, group, use);
      made[group] = stream;
    }
    return stream;
  }

  /**
   * Fills an array with shares of uniformly random elements, or in a binary field of bits: the sums
   * of a term from every group. Local.
   */
  public void fillRandom(Arithmetic field, long[] shares) {
    Arrays.fill(shares, 0);
    for (int group : groups().own()) {
      KeyStream random = stream(group);
      addKnown(
          field,
          group,
          (position, count, block) -> random.fill(field.additive(), block, count),
          shares);
    }
  }

  /** Adds this member's shares of the additive terms that one of its groups knows. Local. */
  public void addKnown(Arithmetic field, int group, Row.Source terms, long[] shares) {
    long one = groups().shareOfOne(field, group);
    long[] block = lane.spareBlock();
    int length = shares.length / field.stride();
    for (int from = 0; from < length; from += block.length) {
      int count = Math.min(block.length, length - from);
      terms.fill(from, count, block);
      field.addMultiples(one, block, shares, from * field.stride(), count);
    }
  }

  void multiply(Arithmetic field, int[] senders, List<Row> rows) {
    ResharingPlan plan = keys().plan(field, groups().of(senders), ResharingPlan.Values.PRODUCTS);
    Resharing.run(lane, field, plan, Header.Kind.MULTIPLY, rows);
  }

  /** Fresh sharings of what a group has shares of. The others' sources are not read. One round. */
  public void reshare(Arithmetic field, int group, List<Row> rows) {
    ResharingPlan plan = keys().plan(field, group, ResharingPlan.Values.SHARES);
    Resharing.run(lane, field, plan, Header.Kind.RESHARE, rows);
  }

  /**
   * Splits secrets into an additive term for each group. One round.
   *
   * @return by sharing and then by group; empty for the groups that this member is not in
   */
  public List<long[][]> split(Arithmetic field, List<long[]> sharings) {
    List<long[][]> terms = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    for (long[] shares : sharings) {
      long[][] byGroup = new long[groups().count()][0];
      for (int group : groups().own()) {
        byGroup[group] = new long[shares.length / field.stride()];
      }
      Row row = new Row(Row.copying(shares), new long[shares.length]);
      row.byGroup = byGroup;
      rows.add(row);
      terms.add(byGroup);
    }
    reshare(field, groups().of(lane.nextQuorum()), rows);
    return terms;
  }

  /** Raises the alarm unless every member has these same public values. One round. */
  public void confirm(long[]... values) {
    Hasher hasher = Hashing.sha256().newHasher();
    Arrays.stream(values).flatMapToLong(Arrays::stream).forEach(hasher::putLong);
    HashCode hash = hasher.hash();
    HashComparison.start(lane, member -> hash).finish("some were shown different numbers");
  }
}
