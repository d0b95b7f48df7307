package org.sepia.internal.engine;

import org.sepia.internal.field.Arithmetic;

/**
 * Every member learns the secrets, from its own shares and those of the t members after it.
 *
 * <p>Only sharings of degree t are ever opened. Their shares need no fresh randomness: t members'
 * shares and the secret already fix the polynomial, so the others' shares tell them nothing more.
 * That is not so for a local product, of degree 2t, which must go through a {@link Dealing} first.
 */
final class Opening extends Exchange {
  private final Arithmetic.Combination secret;
  private final int[] receivers;

  Opening(Lane lane, Arithmetic field) {
    super(lane, field);
    secret = lane.session().scheme(field).opening();
    receivers = others(member -> carries(committee.self(), member));
  }

  @Override
  boolean carries(int sender, int receiver) {
    return committee.distance(receiver, sender) <= committee.threshold();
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
    secret.apply(shares, 0, row.into, position, count);
  }
}
