package org.sepia.internal.engine;

import java.util.Arrays;
import java.util.List;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.Polynomials;

/**
 * This privacy peer's interpolation in one field. It involves the t members after it in the ring:
 * those derive their shares of what it deals, and send it theirs in an opening.
 *
 * @param dealing the polynomials through a secret and the t derived shares
 * @param opening gives the secret from this member's share and the next t
 * @param redundant in an active committee, give from those shares each of the t after them
 */
record Scheme(
    Polynomials dealing, Arithmetic.Combination opening, List<Arithmetic.Combination> redundant) {
  static Scheme of(Arithmetic field, Committee committee) {
    int t = committee.threshold();
    long[] first = committee.points(committee.run(committee.self(), t + 1));
    long[] more =
        committee.points(committee.run(committee.self() + t + 1, committee.active() ? t : 0));
    return new Scheme(
        new Polynomials(
            field, committee.points(committee.run(committee.self() + 1, t)), committee.lastPoint()),
        field.combination(field.weights(first, 0)),
        Arrays.stream(more).mapToObj(x -> field.combination(field.weights(first, x))).toList());
  }
}
