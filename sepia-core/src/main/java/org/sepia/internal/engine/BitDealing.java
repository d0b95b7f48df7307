package org.sepia.internal.engine;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.sepia.internal.field.BinaryField;

/**
 * A {@link Dealing} of bits among exactly three members, in which a dealer sends one bit for each.
 *
 * <p>The dealer splits its bit s into r, from the stream it has in common with the member after it,
 * and s + r, which it sends to the member before it. Either alone is uniformly random. Each piece
 * is then known to two members, and is shared by the line through it that vanishes at the third's
 * point (Cramer, Damgård and Ishai, 2005). The two lines add up to a sharing of s.
 */
final class BitDealing extends Exchange {
  private final BinaryField binary;
  private final long factor;
  private final int previous;
  private final int next;

  /** The places among the dealers of this member and of its neighbours, or -1. */
  private final int ownPlace;

  private final int previousPlace;
  private final int nextPlace;

  /** This member's share of a 1 that it knows with the member before it, and with the one after. */
  private final long withPrevious;

  private final long withNext;

  BitDealing(Lane lane, BinaryField field, int[] dealers, long factor) {
    super(lane, field, field.stride());
    this.binary = field;
    this.factor = factor;
    int self = committee.self();
    previous = committee.after(self, -1);
    next = committee.after(self, 1);
    ownPlace = Ints.indexOf(dealers, self);
    previousPlace = Ints.indexOf(dealers, previous);
    nextPlace = Ints.indexOf(dealers, next);
    withPrevious = field.weights(new long[] {0, committee.point(next)}, committee.point(self))[0];
    withNext = field.weights(new long[] {0, committee.point(previous)}, committee.point(self))[0];
  }

  @Override
  boolean carries(int sender, int receiver) {
    int place = sender == committee.self() ? ownPlace : sender == next ? nextPlace : previousPlace;
    return place >= 0 && committee.distance(receiver, sender) == 1;
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    int self = committee.self();
    int words = count / field.stride();
    long[] sent = lane.blocks()[0];
    long[] kept = lane.blocks()[1];
    long[] derived = lane.moreBlocks()[0];
    if (ownPlace >= 0) {
      row.source.fillTerms(binary, factor, position, count, lane.spareBlock(), sent);
      lane.stream(self, next).fill(field, kept, words);
      field.addTo(kept, sent, words);
      field.pack(sent, words, frames[previous], at);
    } else {
      Arrays.fill(sent, 0, words, 0);
      Arrays.fill(kept, 0, words, 0);
    }
    if (previousPlace >= 0) {
      lane.stream(previous, self).fill(field, derived, words);
      if (row.byDealer == null) {
        field.addTo(derived, sent, words);
      } else {
        binary.addMultiples(withPrevious, derived, row.byDealer[previousPlace], position, words);
      }
    }
    if (row.byDealer == null || ownPlace >= 0) {
      long[] into = row.byDealer == null ? row.into : row.byDealer[ownPlace];
      binary.setMultiples(withPrevious, sent, withNext, kept, into, position, words);
    }
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    if (nextPlace >= 0) {
      int words = count / field.stride();
      long[] received = lane.blocks()[0];
      unpack(next, frames[next], at, received, 0, words);
      binary.addMultiples(
          withNext,
          received,
          row.byDealer == null ? row.into : row.byDealer[nextPlace],
          position,
          words);
    }
  }
}
