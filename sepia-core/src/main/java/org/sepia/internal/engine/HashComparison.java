package org.sepia.internal.engine;

import com.google.common.hash.HashCode;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;

/** One round in which every two members compare a hash of what both should know. */
final class HashComparison {
  private final Lane lane;
  private final Header header;
  private final byte[][] sent;

  private HashComparison(Lane lane, Header.Kind kind, IntFunction<byte[]> hashFor) {
    this.lane = lane;
    header = lane.step(kind, 0, 0);
    sent = new byte[lane.session().committee().size()][];
    for (int member : lane.session().committee().others()) {
      sent[member] = header.frame(hashFor.apply(member));
      lane.session().send(member, sent[member]);
    }
  }

  /** Sends each member its hash, which must be of nothing that it does not know. */
  static HashComparison start(Lane lane, IntFunction<HashCode> inCommonWith) {
    return new HashComparison(
        lane, Header.Kind.COMPARE, member -> inCommonWith.apply(member).asBytes());
  }

  /** Waits for the others' hashes. If one differs, raises the alarm with this finding. */
  void finish(String finding) {
    receive(member -> lane.session().alarm(finding));
    lane.countRound();
  }

  /**
   * Tells all members how this one derived a secret; see {@link Lane#agree}.
   *
   * @return what waits for theirs, and fails if one differs. That is no alarm, since a protocol's
   *     mistake is enough.
   */
  static Runnable ofDerivation(Lane lane, long derivation) {
    HashComparison comparison =
        new HashComparison(lane, Header.Kind.AGREE, member -> Longs.toByteArray(derivation));
    return () -> comparison.receive(comparison::diverged);
  }

  private ComputationException diverged(int member) {
    Committee committee = lane.session().committee();
    String sentence =
        ("The privacy peers have diverged: at %s, %s and %s have computed with different public values"
                + " or in a different order. The protocol must not depend on anything that differs between"
                + " processes, such as the order of a Map.of or a HashSet.")
            .formatted(header, committee.name(member), committee.name(committee.self()));
    return lane.session().forGood(new ComputationException(sentence));
  }

  private void receive(IntFunction<RuntimeException> ifDifferent) {
    for (int member : lane.session().committee().others()) {
      byte[] frame = lane.receive(member, header, sent[member].length - Header.BYTES);
      if (!Arrays.equals(frame, sent[member])) {
        throw ifDifferent.apply(member);
      }
    }
  }
}
