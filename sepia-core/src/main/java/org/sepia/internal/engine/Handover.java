package org.sepia.internal.engine;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.sepia.internal.field.Arithmetic;

/**
 * Moves an additive sharing from one group of t + 1 members to another that differs in one member.
 *
 * <p>The leaver sends its term to the newcomer, plus a pad in common with each member who stays,
 * who subtracts it. If the newcomer is corrupt, one at least of the t who stay is not, so the only
 * thing sent is uniformly random to any t members.
 */
final class Handover extends Exchange {
  private final int leaver;
  private final int newcomer;
  private final int[] staying;
  private final boolean stays;

  Handover(Lane lane, Arithmetic field, int[] from, int[] to) {
    super(lane, field);
    leaver = Arrays.stream(from).filter(m -> !Ints.contains(to, m)).findFirst().orElseThrow();
    newcomer = Arrays.stream(to).filter(m -> !Ints.contains(from, m)).findFirst().orElseThrow();
    staying = Arrays.stream(from).filter(m -> Ints.contains(to, m)).toArray();
    checkArgument(staying.length == committee.threshold(), "The groups must share t members.");
    stays = Ints.contains(staying, committee.self());
  }

  @Override
  boolean carries(int sender, int receiver) {
    return sender == leaver && receiver == newcomer;
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    long[] term = lane.blocks()[0];
    long[] pad = lane.spareBlock();
    if (committee.self() == leaver) {
      row.source.fill(position, count, term);
      for (int member : staying) {
        lane.stream(leaver, member).fill(field, pad, count);
        field.addTo(pad, term, count);
      }
      field.pack(term, count, frames[newcomer], at);
    } else if (stays) {
      row.source.fill(position, count, term);
      lane.stream(leaver, committee.self()).fill(field, pad, count);
      field.subtractFrom(pad, term, count);
      System.arraycopy(term, 0, row.into, position, count);
    }
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    if (committee.self() == newcomer) {
      unpack(leaver, frames[leaver], at, row.into, position, count);
    }
  }
}
