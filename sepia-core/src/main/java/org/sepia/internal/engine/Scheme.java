package org.sepia.internal.engine;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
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
 * @param field the field
 * @param kernels its arithmetic
 * @param dealing for each member, the weights that give its share from the secret and the t derived
 *     shares
 * @param opening the weights that give the secret from this member's share and the next t
 */
record Scheme(Field field, Kernels kernels, List<long[]> dealing, List<Factor> opening) {
  static Scheme of(Field field, Committee committee) {
    Kernels kernels = new Kernels(field);
    Modulus modulus = kernels.modulus();
    long[] all = committee.points(committee.run(0, committee.size()));
    Shamir.checkFits(modulus, Longs.max(all));
    long[] near = committee.points(committee.run(committee.self(), committee.threshold() + 1));
    long[] known = near.clone();
    known[0] = 0;
    return new Scheme(
        field,
        kernels,
        Arrays.stream(all).mapToObj(point -> Shamir.weights(modulus, known, point)).toList(),
        List.of(modulus.factors(Shamir.weights(modulus, near, 0))));
  }
}
