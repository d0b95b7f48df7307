package org.sepia.internal.circuit;

import java.util.List;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.mpc.Field;

/**
 * Moves a sharing into another field, without opening anything.
 *
 * <p>Let K = t + 1 and K x &lt; p. Each of K members holds a term y of K x, and over the integers
 * the terms add up to K x + k p for an unknown k below K. Each deals, in the other field, the
 * quotient and the remainder of its y divided by K. The remainders' sum U is congruent to k p
 * modulo K, which gives k away, so x = (the quotients' sum) + (U - k p) / K, and the last term is a
 * function of the small number U.
 */
public final class Conversion {
  private Conversion() {}

  /** Shares in {@code target} of the numbers shared in {@code source}. */
  public static long[] convert(Lane lane, Field source, long[] shares, Field target) {
    int[] dealers = lane.nextDealers();
    int parts = dealers.length;
    Kernels from = lane.session().kernels(source);
    long factor = from.modulus().multiply(lane.weight(from, dealers), parts);
    long[] quotients = from.multiply(shares, factor, new long[shares.length]);
    long[] remainders = new long[shares.length];
    long reciprocal = Long.MAX_VALUE / parts;
    for (int i = 0; i < shares.length; i++) {
      long term = quotients[i];
      long quotient = Math.multiplyHigh(2 * term, reciprocal); // exact, or one short
      quotient += (parts - 1 - (term - quotient * parts)) >>> 63;
      quotients[i] = quotient;
      remainders[i] = term - quotient * parts;
    }
    lane.deal(
        lane.session().kernels(target),
        dealers,
        1,
        List.of(
            new Row(Row.copying(quotients), quotients),
            new Row(Row.copying(remainders), remainders)));
    new Lookup(target, corrections(source.modulus(), parts)).apply(lane, remainders);
    return lane.session().kernels(target).add(quotients, remainders, quotients);
  }

  /** (U - k p) / K for each U; p is split as K (p / K) + p % K, so that k p cannot overflow. */
  private static long[] corrections(long p, int parts) {
    long[] table = new long[parts * (parts - 1) + 1];
    for (int sum = 0; sum < table.length; sum++) {
      for (int wraps = 0; wraps < parts; wraps++) {
        long rest = sum - wraps * (p % parts);
        if (rest % parts == 0) {
          table[sum] = rest / parts - wraps * (p / parts);
        }
      }
    }
    return table;
  }
}
