package org.sepia.internal.engine;

import java.util.Arrays;
import org.sepia.internal.field.Modulus;
import org.sepia.internal.field.Modulus.Factor;
import org.sepia.internal.field.Packing;
import org.sepia.mpc.Field;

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
  private final boolean[] deals;
  private final Factor[][] weights;
  private final int[] deriving;
  private final int[] receivers;
  private final int[] derivedFrom;
  private final int[] senders;

  /** This member, if it is one of the dealers, deals its rows' values times {@code factor}. */
  Dealing(Lane lane, Field field, int[] dealers, long factor) {
    super(lane, field);
    int self = committee.self();
    deals = new boolean[committee.size()];
    for (int dealer : dealers) {
      deals[dealer] = true;
    }
    deriving = committee.run(self + 1, committee.threshold());
    receivers = others(member -> carries(self, member));
    derivedFrom = others(member -> deals[member] && !carries(member, self));
    senders = others(member -> carries(member, self));
    Modulus modulus = kernels.modulus();
    weights = new Factor[committee.size()][];
    for (int member = 0; member < weights.length; member++) {
      long[] plain = lane.session().scheme(field).dealing().get(member).clone();
      plain[0] = modulus.multiply(plain[0], factor);
      weights[member] = modulus.factors(plain);
    }
  }

  @Override
  boolean carries(int sender, int receiver) {
    return deals[sender] && committee.distance(sender, receiver) > committee.threshold();
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    int self = committee.self();
    long[][] known = lane.blocks();
    long[] share = lane.spareBlock();
    if (deals[self]) {
      row.source.fill(position, count, known[0]);
      for (int k = 0; k < deriving.length; k++) {
        lane.stream(self, deriving[k]).fill(field, known[k + 1], count);
      }
      for (int member : receivers) {
        kernels.combine(weights[member], known, 0, share, 0, count);
        Packing.pack(field, share, count, frames[member], at);
      }
      kernels.combine(weights[self], known, 0, share, 0, count);
    } else {
      Arrays.fill(share, 0, count, 0);
    }
    for (int dealer : derivedFrom) {
      lane.stream(dealer, self).fill(field, known[0], count);
      kernels.addTo(known[0], share, count);
    }
    System.arraycopy(share, 0, row.into, position, count);
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    if (senders.length > 0) {
      long[] received = lane.blocks()[0];
      long[] share = lane.spareBlock();
      System.arraycopy(row.into, position, share, 0, count);
      for (int dealer : senders) {
        unpack(dealer, frames[dealer], at, received, 0, count);
        kernels.addTo(received, share, count);
      }
      System.arraycopy(share, 0, row.into, position, count);
    }
  }
}
