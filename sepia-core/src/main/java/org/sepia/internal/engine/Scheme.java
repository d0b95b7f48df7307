package org.sepia.internal.engine;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Modulus;
import org.sepia.internal.field.Modulus.Factor;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.Shamir;
import org.sepia.mpc.Field;

/**
 * This privacy peer's interpolation weights in one field. They involve the t members after it in
 * the ring: those derive their shares of what it deals, and send it theirs in an opening.
 *
 * @param kernels the field's arithmetic
 * @param first the first of the t + 1 consecutive points at which a dealt polynomial is evaluated
 *     to begin with: those that include the most derived shares, which need no computing
 * @param derived for each of those points, which derived share lies there, from 1 to t, or else 0
 * @param dealing for each of those points, the weights that give the value there from the secret
 *     and the t derived shares
 * @param opening the weights that give the secret from this member's share and the next t
 */
record Scheme(
    Kernels kernels, int first, List<Integer> derived, List<long[]> dealing, List<Factor> opening) {
  static Scheme of(Field field, Committee committee) {
    Kernels kernels = new Kernels(field);
    Modulus modulus = kernels.modulus();
    int t = committee.threshold();
    int last = (int) Longs.max(committee.points(committee.run(0, committee.size())));
    Shamir.checkFits(modulus, last);
    long[] near = committee.points(committee.run(committee.self(), t + 1));
    long[] known = near.clone();
    known[0] = 0;
    int first =
        Collections.max(
            IntStream.rangeClosed(1, last - t).boxed().toList(),
            Comparator.comparingLong(
                x -> Arrays.stream(known).filter(k -> x <= k && k <= x + t).count()));
    List<Integer> points = IntStream.rangeClosed(first, first + t).boxed().toList();
    return new Scheme(
        kernels,
        first,
        points.stream().map(x -> Math.max(0, Longs.indexOf(known, x))).toList(),
        points.stream().map(x -> Shamir.weights(modulus, known, x)).toList(),
        List.of(modulus.factors(Shamir.weights(modulus, near, 0))));
  }
}
