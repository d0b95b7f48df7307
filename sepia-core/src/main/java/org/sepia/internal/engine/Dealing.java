package org.sepia.internal.engine;

import java.util.Arrays;
import org.sepia.internal.field.Modulus.Factor;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.Differences;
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
  private final Scheme scheme;
  private final boolean[] deals;
  private final int[] derivedFrom;
  private final int[] senders;

  /** The secrets, and then each derived share. */
  private final long[][] known;

  /** The values at the scheme's first points: a block of {@link #known}, or one to compute. */
  private final long[][] values;

  private final Factor[][] weights;
  private final Differences polynomials;

  /** This member, if it is one of the dealers, deals its rows' values times {@code factor}. */
  Dealing(Lane lane, Field field, int[] dealers, long factor) {
    super(lane, field);
    int self = committee.self();
    scheme = lane.session().scheme(field);
    deals = new boolean[committee.size()];
    for (int dealer : dealers) {
      deals[dealer] = true;
    }
    derivedFrom = others(member -> deals[member] && !carries(member, self));
    senders = others(member -> carries(member, self));
    known = lane.blocks();
    values = lane.moreBlocks().clone();
    weights = new Factor[values.length][];
    for (int k = 0; k < values.length; k++) {
      if (scheme.derived().get(k) > 0) {
        values[k] = known[scheme.derived().get(k)];
      } else {
        long[] plain = scheme.dealing().get(k).clone();
        plain[0] = kernels.modulus().multiply(plain[0], factor);
        weights[k] = kernels.modulus().factors(plain);
      }
    }
    polynomials = new Differences(kernels, values);
  }

  @Override
  boolean carries(int sender, int receiver) {
    return deals[sender] && committee.distance(sender, receiver) > committee.threshold();
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    long[] share = lane.spareBlock();
    if (deals[committee.self()]) {
      row.source.fill(position, count, known[0]);
      deal(count, share, frames, at);
    } else {
      Arrays.fill(share, 0, count, 0);
    }
    for (int dealer : derivedFrom) {
      lane.stream(dealer, committee.self()).fill(field, known[0], count);
      kernels.addTo(known[0], share, count);
    }
    System.arraycopy(share, 0, row.into, position, count);
  }

  private void deal(int count, long[] ownShare, byte[][] frames, int at) {
    int self = committee.self();
    for (int k = 1; k < known.length; k++) {
      lane.stream(self, committee.after(self, k)).fill(field, known[k], count);
    }
    for (int k = 0; k < values.length; k++) {
      if (weights[k] != null) {
        kernels.combine(weights[k], known, 0, values[k], 0, count);
      }
    }
    polynomials.start(scheme.first(), count);
    for (int member = 0; member < committee.size(); member++) {
      if (member == self) {
        System.arraycopy(polynomials.at(committee.point(member)), 0, ownShare, 0, count);
      } else if (carries(self, member)) {
        Packing.pack(field, polynomials.at(committee.point(member)), count, frames[member], at);
      }
    }
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    if (senders.length > 0) {
      long[] share = lane.spareBlock();
      System.arraycopy(row.into, position, share, 0, count);
      for (int dealer : senders) {
        unpack(dealer, frames[dealer], at, known[0], 0, count);
        kernels.addTo(known[0], share, count);
      }
      System.arraycopy(share, 0, row.into, position, count);
    }
  }
}
