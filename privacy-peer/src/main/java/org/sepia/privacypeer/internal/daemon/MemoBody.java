package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.net.internal.letter.Letter;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.PeerStatus;
import org.sepia.privacypeer.internal.consensus.RaftMessage;

/** The body of a {@link Letter.Memo}, in JSON. A kind whose fields change gets a new name. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "note")
@JsonSubTypes({
  @JsonSubTypes.Type(value = MemoBody.Update.class, name = "standing-1"),
  @JsonSubTypes.Type(value = MemoBody.Raft.class, name = "raft-1"),
  @JsonSubTypes.Type(value = MemoBody.Concluded.class, name = "concluded-1")
})
sealed interface MemoBody {
  /** The sequence number lets a later status of one incarnation win over an earlier. */
  record Update(long sequence, @JsonProperty("standing") PeerStatus status) implements MemoBody {}

  record Raft(@JsonProperty("motion") RaftMessage message) implements MemoBody {}

  /** The final ledger: the answer to any other memo about a batch that is over. */
  record Concluded(Ledger ledger) implements MemoBody {}

  default Letter.Memo about(BatchId batch) {
    return new Letter.Memo(batch, RecordJson.write(this).getBytes(UTF_8));
  }

  /** Throws {@link IllegalArgumentException} if the body is malformed. */
  static MemoBody in(Letter.Memo memo) {
    return RecordJson.read(new String(memo.body(), UTF_8), MemoBody.class);
  }
}
