package org.sepia.internal.engine;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.CommitteeGroups;

/** This member's part in a {@link Resharing} through one group, and its weights. */
final class ResharingPlan {
  /** What is reshared, and who has shares of it. */
  enum Values {
    /** Local products, of degree 2t, at every member. */
    PRODUCTS,
    /** Sharings of degree t, at the group's members at least. */
    SHARES
  }

  /** What tells plans apart. */
  record Name(long field, int group, Values values) {}

  /** The group that learns the masked values. */
  final int group;

  /** As many of the group as the degree needs. */
  final int[] senders;

  /** Whether this member has shares of the values. */
  final boolean holds;

  /** By what its shares of the values fall short. */
  final long scale;

  /** Its weight in interpolating from the senders, or 0. */
  final long weight;

  /**
   * Whether the check subtracts its new share. At infinity a share is the highest coefficient,
   * which is 0 when a polynomial of degree t is taken as one of degree 2t.
   */
  final boolean subtractsShare;

  /** For each of its groups in turn, its share of a 1 that the group knows. */
  final long[] sharesOfOne;

  /** Likewise, whether it is the one sender that takes that group's term off. */
  final boolean[] masks;

  /**
   * Likewise, whether the group checks this step. If it has every sender and is honest, so is that.
   */
  final boolean[] checks;

  /** Likewise, its weight when the group interpolates the error, or 0. */
  final long[] checkWeights;

  ResharingPlan(
      Committee committee, CommitteeGroups groups, Arithmetic field, int group, Values values) {
    int self = committee.self();
    boolean products = values == Values.PRODUCTS;
    int needed = (products ? 2 : 1) * committee.threshold() + 1;
    IntPredicate hasShares = member -> products || groups.contains(group, member);
    this.group = group;
    senders = Arrays.copyOf(groups.members().get(group), needed);
    holds = hasShares.test(self);
    scale = products ? field.productScale() : 1;
    weight = committee.weight(field, senders, 0);
    subtractsShare =
        !(products
            && field instanceof BinaryField binary
            && binary.isInfinite(committee.point(self)));
    int count = groups.own().length;
    sharesOfOne = new long[count];
    masks = new boolean[count];
    checks = new boolean[count];
    checkWeights = new long[count];
    for (int place = 0; place < count; place++) {
      int own = groups.own()[place];
      sharesOfOne[place] = groups.shareOfOne(field, own);
      // A group lacks only t members, so it has one of any t + 1, and t + 1 of any other group.
      int[] knowing =
          Arrays.stream(senders).filter(sender -> groups.contains(own, sender)).toArray();
      masks[place] = knowing[own % knowing.length] == self;
      checks[place] = knowing.length < senders.length;
      int[] checking =
          Arrays.stream(groups.members().get(own)).filter(hasShares).limit(needed).toArray();
      checkWeights[place] = committee.weight(field, checking, 0);
    }
  }
}
