package org.sepia.internal.engine;

import java.util.Arrays;
import java.util.List;
import org.sepia.internal.field.Arithmetic;

/**
 * Every member learns the secrets, from its own shares and those of the t members after it.
 *
 * <p>Only sharings of degree t are ever opened. Their shares need no fresh randomness: t members'
 * shares and the secret already fix the polynomial, so the others' shares tell them nothing more.
 * That is not so for a local product, of degree 2t, which must go through a {@link Dealing} first.
 *
 * <p>In an active committee it hears from t more members, whose shares must lie on the same
 * polynomial. t + 1 of all those are honest, and fix it.
 */
final class Opening extends Exchange {
  private final Arithmetic.Combination secret;
  private final List<Arithmetic.Combination> redundant;
  private final int[] receivers;

  Opening(Lane lane, Arithmetic field) {
    super(lane, field);
    secret = lane.session().scheme(field).opening();
    redundant = lane.session().scheme(field).redundant();
    receivers = others(member -> carries(committee.self(), member));
  }

  @Override
  boolean carries(int sender, int receiver) {
    return committee.distance(receiver, sender) <= committee.threshold() + redundant.size();
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    long[] own = lane.spareBlock();
    row.source.fill(position, count, own);
    for (int member : receivers) {
      field.pack(own, count, frames[member], at);
    }
    System.arraycopy(own, 0, row.into, position, count);
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    long[][] shares = lane.blocks();
    System.arraycopy(row.into, position, shares[0], 0, count);
    for (int k = 1; k < shares.length; k++) {
      int member = committee.after(committee.self(), k);
      unpack(member, frames[member], at, shares[k], 0, count);
    }
    for (int k = 0; k < redundant.size(); k++) {
      int member = committee.after(committee.self(), shares.length + k);
      long[] expected = lane.moreBlocks()[0];
      redundant.get(k).apply(shares, 0, expected, 0, count);
      unpack(member, frames[member], at, lane.spareBlock(), 0, count);
      if (!Arrays.equals(expected, 0, count, lane.spareBlock(), 0, count)) {
        throw lane.session().alarm("the shares of an opened value do not fit together");
      }
    }
    secret.apply(shares, 0, row.into, position, count);
  }
}
