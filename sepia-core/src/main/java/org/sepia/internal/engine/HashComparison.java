package org.sepia.internal.engine;

import com.google.common.hash.HashCode;
import java.util.Arrays;
import java.util.function.IntFunction;

/** One round in which every two members compare a hash of what both should know. */
final class HashComparison {
  private final Lane lane;
  private final Header header;
  private final byte[][] sent;

  private HashComparison(Lane lane) {
    this.lane = lane;
    header = lane.step(Header.Kind.COMPARE, 0, 0);
    sent = new byte[lane.session().committee().size()][];
  }

  /** Sends each member its hash, which must be of nothing that it does not know. */
  static HashComparison start(Lane lane, IntFunction<HashCode> inCommonWith) {
    HashComparison comparison = new HashComparison(lane);
    for (int member : lane.session().committee().others()) {
      comparison.sent[member] = comparison.header.frame(inCommonWith.apply(member).asBytes());
      lane.session().send(member, comparison.sent[member]);
    }
    return comparison;
  }

  /** Waits for the others' hashes. If one differs, raises the alarm with this finding. */
  void finish(String finding) {
    for (int member : lane.session().committee().others()) {
      byte[] frame = lane.receive(member, header, sent[member].length - Header.BYTES);
      if (!Arrays.equals(frame, sent[member])) {
        throw lane.session().alarm(finding);
      }
    }
    lane.countRound();
  }
}
