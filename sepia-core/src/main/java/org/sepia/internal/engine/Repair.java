package org.sepia.internal.engine;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.sepia.internal.field.Arithmetic;

/**
 * Gives one member the shares that it lacks, from those of t + 1 others. Each sends its term of the
 * interpolation at the receiver's point, under masks that add up to 0. So the receiver learns its
 * own shares and no more, and nobody else's shares change.
 *
 * <p>A sender that cheats can shift them. The caller must check their degree before they are used.
 */
final class Repair extends Exchange {
  private final int[] senders;
  private final int receiver;
  private final Arithmetic.Combination term;

  Repair(Lane lane, Arithmetic field, int[] senders, int receiver) {
    super(lane, field);
    checkArgument(
        senders.length == committee.threshold() + 1 && !Ints.contains(senders, receiver),
        "A repair takes t + 1 other members.");
    this.senders = senders;
    this.receiver = receiver;
    term = field.combination(committee.weight(field, senders, committee.point(receiver)));
  }

  @Override
  boolean carries(int sender, int member) {
    return member == receiver && Ints.contains(senders, sender);
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    if (carries(committee.self(), receiver)) {
      long[] masked = lane.moreBlocks()[0];
      row.source.fill(position, count, lane.blocks()[0]);
      term.apply(lane.blocks(), 0, masked, 0, count);
      lane.addPartOfZero(field, senders, masked, count);
      field.pack(masked, count, frames[receiver], at);
    }
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    if (committee.self() == receiver) {
      long[] sum = lane.blocks()[0];
      Arrays.fill(sum, 0, count, 0);
      for (int member : senders) {
        unpack(member, frames[member], at, lane.spareBlock(), 0, count);
        field.addTo(lane.spareBlock(), sum, count);
      }
      System.arraycopy(sum, 0, row.into, position, count);
    }
  }
}
