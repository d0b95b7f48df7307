package org.sepia.internal.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.circuit.Randomness;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;

/**
 * Every member's shares of random combinations of each submission, masked by random sharings. A
 * combination of sharings of degree t is again one, and a submission with any other shares all but
 * never gives one. So these say which members' shares fit together, and nothing else.
 */
final class MaskedFolds {
  /** The shares in one field: by member, and then by position. */
  private static final class Points {
    final Arithmetic field;
    final long[][] byMember;
    final IntUnaryOperator peerAt;

    Points(Arithmetic field, long[][] byMember, IntUnaryOperator peerAt) {
      this.field = field;
      this.byMember = byMember;
      this.peerAt = peerAt;
    }
  }

  private final Committee committee;
  private final List<Points> all = new ArrayList<>();
  private @Nullable Points ofWords;

  /**
   * Folds and shows them, with coefficients from these coins.
   *
   * @param submissions null for one that this member lacks. It shows zeros for that: its shares of
   *     the masks alone, beside the others' masked shares, would give its shares of the folds away.
   */
  MaskedFolds(
      SharedBackend engine,
      Layout layout,
      KeyStream coins,
      List<@Nullable HeldSubmission> submissions) {
    Lane lane = engine.session().lane();
    committee = engine.session().committee();
    int peers = submissions.size();
    for (Field field : layout.fields()) {
      Kernels kernels = engine.session().kernels(field);
      int repetitions = Soundness.of(layout.job()).repetitions(field);
      long[] folded = Randomness.elements(lane, field, repetitions * peers);
      for (Layout.Section section : layout.sections()) {
        if (section.field().equals(field)) {
          IntFunction<long[]> shares =
              peer -> {
                HeldSubmission held = submissions.get(peer);
                return held == null ? new long[section.length()] : section.read(held.elements);
              };
          kernels.add(
              folded, fold(kernels, coins, repetitions, peers, section.length(), shares), folded);
        }
      }
      all.add(show(lane, kernels, folded, i -> i % peers, submissions));
    }
    if (layout.words().words() > 0) {
      WordChecks words = new WordChecks(engine, layout);
      long[] folded = words.folds(submissions, coins);
      ofWords =
          show(lane, engine.gates().field(), folded, i -> i / words.wordsOfPeer(), submissions);
      all.add(ofWords);
    }
  }

  private static Points show(
      Lane lane,
      Arithmetic field,
      long[] folded,
      IntUnaryOperator peerAt,
      List<@Nullable HeldSubmission> submissions) {
    Arrays.setAll(folded, i -> submissions.get(peerAt.applyAsInt(i)) == null ? 0 : folded[i]);
    return new Points(field, lane.broadcast(field, folded), peerAt);
  }

  /** Random combinations of each peer's shares: repetition after repetition, peer after peer. */
  static long[] fold(
      Kernels kernels,
      KeyStream coins,
      int repetitions,
      int peers,
      int length,
      IntFunction<long[]> sharesOfPeer) {
    long[][] coefficients = new long[repetitions][];
    Arrays.setAll(coefficients, k -> coins.elements(kernels.field(), length));
    long[] folded = new long[repetitions * peers];
    for (int peer = 0; peer < peers; peer++) {
      long[] shares = sharesOfPeer.apply(peer);
      for (int k = 0; k < repetitions; k++) {
        folded[k * peers + peer] = kernels.scaledDot(shares, 0, coefficients[k], 0, length);
      }
    }
    return folded;
  }

  /** The input peers of which a member's shares, in any field, do not fit those of t + 1 others. */
  BitSet misfits(int[] base, int member) {
    BitSet peers = new BitSet();
    for (Points points : all) {
      long[] expected =
          committee.interpolate(points.field, points.byMember, base, committee.point(member));
      for (int i = 0; i < expected.length; i++) {
        if (expected[i] != points.byMember[member][i]) {
          peers.set(points.peerAt.applyAsInt(i));
        }
      }
    }
    return peers;
  }

  /** The input peers of which not all members' shares fit together. */
  BitSet misfits() {
    int[] first = committee.run(0, committee.threshold() + 1);
    BitSet peers = new BitSet();
    for (int member = first.length; member < committee.size(); member++) {
      peers.or(misfits(first, member));
    }
    return peers;
  }

  /** The peers whose words, if they are sharings at all, are of elements other than 0 and 1. */
  BitSet notBits() {
    BitSet peers = new BitSet();
    if (ofWords != null) {
      int[] first = committee.run(0, committee.threshold() + 1);
      long[] secrets = committee.interpolate(ofWords.field, ofWords.byMember, first, 0);
      for (int i = 0; i < secrets.length; i++) {
        if (i % ofWords.field.stride() > 0 && secrets[i] != 0) {
          peers.set(ofWords.peerAt.applyAsInt(i));
        }
      }
    }
    return peers;
  }
}
