package org.sepia.internal.engine;

import java.util.Arrays;
import java.util.function.BiPredicate;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Field;

/**
 * Opens each secret to some members alone, who get everybody's shares of it. As in an {@link
 * Opening}, shares of degree t tell them no more than the secret does. All must lie on one
 * polynomial, which in an active committee the honest members' shares fix.
 */
public final class PrivateOpening {
  private static final String MISFIT = "the shares of an opened seed do not fit together";

  private PrivateOpening() {}

  /**
   * The secrets that are for this member, and 0 at the other positions. One round.
   *
   * @param isFor whether a member is to learn the secret at a position
   */
  public static long[] run(
      Lane lane, Field field, long[] shares, BiPredicate<Integer, Integer> isFor) {
    Session session = lane.session();
    Committee committee = session.committee();
    lane.check();
    Header header = lane.step(Header.Kind.OPEN, field.modulus(), shares.length);
    int bytes = shares.length * field.bytes();
    long[][] all = new long[committee.size()][];
    all[committee.self()] = only(committee.self(), shares, isFor);
    for (int member : committee.others()) {
      byte[] body = new byte[bytes + Long.BYTES];
      Packing.pack(field, only(member, shares, isFor), shares.length, body, 0);
      session.send(member, header.frame(Arrays.copyOf(body, bytes)));
    }
    boolean fit = true;
    for (int member : committee.others()) {
      all[member] = new long[shares.length];
      byte[] frame = lane.receive(member, header, bytes);
      fit &= Packing.unpack(field, frame, Header.BYTES, all[member], 0, shares.length);
    }
    lane.countRound();
    Kernels kernels = session.kernels(field);
    int[] first = committee.run(0, committee.threshold() + 1);
    for (int member = first.length; fit && member < all.length; member++) {
      fit =
          Arrays.equals(
              all[member], committee.interpolate(kernels, all, first, committee.point(member)));
    }
    if (!fit) {
      throw committee.active()
          ? session.alarm(MISFIT)
          : new ComputationException("Among the privacy peers, " + MISFIT + ".");
    }
    return committee.interpolate(kernels, all, first, 0);
  }

  private static long[] only(int member, long[] shares, BiPredicate<Integer, Integer> isFor) {
    long[] some = new long[shares.length];
    Arrays.setAll(some, position -> isFor.test(member, position) ? shares[position] : 0);
    return some;
  }
}
