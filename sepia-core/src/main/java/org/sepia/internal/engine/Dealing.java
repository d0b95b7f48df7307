package org.sepia.internal.engine;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.Polynomials;

/**
 * Some members each share a value with a fresh polynomial of degree t, and every member adds up the
 * shares it gets: a sharing of the sum. Multiplication, randomness and shuffling are all this.
 *
 * <p>The t members after a dealer derive their shares from the stream they have in common with it.
 * Those and the secret fix the polynomial, and only the other m - 1 - t shares are sent. Any t
 * members still see t uniformly random values, since the map from the derived shares to any other t
 * shares is a bijection.
 */
final class Dealing extends Exchange {
  /** For each member, its place among the dealers, or -1. */
  private final int[] places;

  private final int[] derivedFrom;
  private final int[] senders;

  /** The secrets, and then each derived share. */
  private final long[][] known;

  private final Polynomials.Evaluator polynomials;

  /** This member, if it is one of the dealers, deals its rows' values times {@code factor}. */
  Dealing(Lane lane, Arithmetic field, int[] dealers, long factor) {
    super(lane, field);
    int self = committee.self();
    places = new int[committee.size()];
    Arrays.setAll(places, member -> Ints.indexOf(dealers, member));
    derivedFrom = others(member -> places[member] >= 0 && !carries(member, self));
    senders = others(member -> carries(member, self));
    known = lane.blocks();
    polynomials =
        lane.session().scheme(field).dealing().evaluator(factor, known, lane.moreBlocks());
  }

  @Override
  boolean carries(int sender, int receiver) {
    return places[sender] >= 0 && committee.distance(sender, receiver) > committee.threshold();
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    int self = committee.self();
    long[] sum = lane.spareBlock();
    if (places[self] >= 0) {
      row.source.fill(position, count, known[0]);
      deal(count, sum, frames, at);
      if (row.byDealer != null) {
        System.arraycopy(sum, 0, row.byDealer[places[self]], position, count);
      }
    } else {
      Arrays.fill(sum, 0, count, 0);
    }
    for (int dealer : derivedFrom) {
      lane.stream(dealer, self).fill(field, known[0], count);
      take(dealer, row, position, count);
    }
    store(row, position, count);
  }

  private void deal(int count, long[] ownShare, byte[][] frames, int at) {
    int self = committee.self();
    for (int k = 1; k < known.length; k++) {
      lane.stream(self, committee.after(self, k)).fill(field, known[k], count);
    }
    polynomials.start(count);
    for (int member = 0; member < committee.size(); member++) {
      if (member == self) {
        System.arraycopy(polynomials.at(committee.point(member)), 0, ownShare, 0, count);
      } else if (carries(self, member)) {
        field.pack(polynomials.at(committee.point(member)), count, frames[member], at);
      }
    }
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    if (senders.length > 0) {
      System.arraycopy(row.into, position, lane.spareBlock(), 0, count);
      for (int dealer : senders) {
        unpack(dealer, frames[dealer], at, known[0], 0, count);
        take(dealer, row, position, count);
      }
      store(row, position, count);
    }
  }

  /** Takes the shares of what one dealer dealt, which are in the first known block. */
  private void take(int dealer, Row row, int position, int count) {
    if (row.byDealer == null) {
      field.addTo(known[0], lane.spareBlock(), count);
    } else {
      System.arraycopy(known[0], 0, row.byDealer[places[dealer]], position, count);
    }
  }

  private void store(Row row, int position, int count) {
    if (row.byDealer == null) {
      System.arraycopy(lane.spareBlock(), 0, row.into, position, count);
    }
  }
}
