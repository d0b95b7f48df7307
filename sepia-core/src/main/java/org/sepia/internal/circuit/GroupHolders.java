package org.sepia.internal.circuit;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.sepia.internal.engine.ActiveLane;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.CommitteeGroups;
import org.sepia.internal.sharing.KeyStream;

/**
 * All groups of an active committee. Each member of a group works out its own shares of what the
 * group knows. So those are bits where they should be, and the same number in every field, whatever
 * a cheat does; and nothing that depends on a secret is dealt, or has to be checked.
 */
final class GroupHolders implements Holders {
  private final Lane lane;
  private final ActiveLane active;
  private final CommitteeGroups groups;

  GroupHolders(Lane lane) {
    this.lane = lane;
    active = lane.active();
    groups = active.groups();
  }

  @Override
  public int count() {
    return groups.count();
  }

  @Override
  public boolean includeSelf(int group) {
    return Ints.contains(groups.own(), group);
  }

  @Override
  public KeyStream random(int group) {
    return active.stream(group);
  }

  @Override
  public List<long[][]> terms(Arithmetic field, List<long[]> sharings) {
    return active.split(field, sharings);
  }

  @Override
  public long[] shareSum(Kernels field, long[][] numbers, int length) {
    long[] shares = new long[length];
    for (int group : groups.own()) {
      active.addKnown(field, group, Row.copying(numbers[group]), shares);
    }
    return shares;
  }

  @Override
  public List<long[][]> shareEach(
      BinaryField field, IntFunction<long[][]> bits, int width, int words) {
    long[][][] shares = new long[count()][width][words * field.stride()];
    for (int group : groups.own()) {
      long[][] own = bits.apply(group);
      for (int b = 0; b < width; b++) {
        active.addKnown(field, group, Row.copying(own[b]), shares[group][b]);
      }
    }
    return List.of(shares);
  }

  /** The parity of their sum, taken whenever a further bit could make that wrap around. */
  @Override
  public void shareXor(Kernels field, List<IntFunction<Row.Source>> bits, long[][] into) {
    Arrays.stream(into).forEach(shares -> Arrays.fill(shares, 0));
    int most = 0;
    for (int group = 0; group < count(); group++) {
      for (int k = 0; includeSelf(group) && k < into.length; k++) {
        active.addKnown(field, group, bits.get(k).apply(group), into[k]);
      }
      most++;
      if (most == field.id() - 1 || group == count() - 1) {
        Randomness.parity(field.field(), most).apply(lane, into);
        most = 1;
      }
    }
  }
}
