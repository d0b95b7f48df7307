package org.sepia.internal.engine;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;

/** Every member tells all others how it derived a secret; see {@link Lane#agree}. */
final class DerivationCheck {
  private final Lane lane;
  private final Header header;
  private final byte[] frame;

  private DerivationCheck(Lane lane, long derivation) {
    this.lane = lane;
    header = lane.step(Header.Kind.AGREE, 0, 0);
    frame = header.frame(Longs.toByteArray(derivation));
  }

  static DerivationCheck start(Lane lane, long derivation) {
    DerivationCheck check = new DerivationCheck(lane, derivation);
    for (int member : lane.session().committee().others()) {
      lane.session().send(member, check.frame);
    }
    return check;
  }

  /** Waits for the others, and fails unless they all say the same. */
  void finish() {
    Committee committee = lane.session().committee();
    for (int member : committee.others()) {
      if (!Arrays.equals(lane.receive(member, header, Long.BYTES), frame)) {
        throw lane.session()
            .forGood(
                new ComputationException(
                    ("The privacy peers have diverged: at %s, %s and %s have computed with different public values"
                            + " or in a different order. The protocol must not depend on anything that differs between"
                            + " processes, such as the order of a Map.of or a HashSet.")
                        .formatted(
                            header, committee.name(member), committee.name(committee.self()))));
      }
    }
  }
}
