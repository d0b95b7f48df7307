package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.consensus.DurableRaftState;

/**
 * Under active security, how much of a coordination message an honest peer can have a use for.
 * Larger ones are dropped, since a cheat could fill the heap and the journal with them.
 */
final class CoordinationLimits {
  /** More than a name with its id or its check, and than a job's ending without the names in it. */
  private static final int ITEM_BYTES = 400;

  private static final int NAME_BYTES = 66;
  private static final int MAX_ENTRIES = 4;

  private CoordinationLimits() {}

  static boolean allow(Batch batch, PeerMessage.Coordination coordination, CoordinationBody body) {
    if (!batch.edition().isActive()) {
      return true;
    }
    long inputs = batch.inputPeers().size();
    long jobs = batch.terms().jobs().size();
    long ledger =
        ITEM_BYTES * (1 + inputs + jobs + batch.edition().privacyPeers().size())
            + NAME_BYTES * inputs * jobs;
    if (body instanceof CoordinationBody.Raft raft) {
      List<DurableRaftState.Entry> entries = raft.message().entries();
      return entries.size() <= MAX_ENTRIES
          && entries.stream()
              .allMatch(entry -> RecordJson.write(entry).getBytes(UTF_8).length <= 2 * ledger);
    }
    // A status has a list and a report too, with a sentence for each job that failed.
    return coordination.body().length <= 4 * ledger + 4096 * jobs;
  }
}
