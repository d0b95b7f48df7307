package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.PeerStatus;
import org.sepia.privacypeer.internal.consensus.RaftMessage;

/**
 * The body of a {@link PeerMessage.Coordination}, in JSON. A kind whose fields change gets a new
 * name.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "note")
@JsonSubTypes({
  @JsonSubTypes.Type(value = CoordinationBody.Update.class, name = "standing-1"),
  @JsonSubTypes.Type(value = CoordinationBody.Raft.class, name = "raft-1"),
  @JsonSubTypes.Type(value = CoordinationBody.Concluded.class, name = "concluded-1")
})
sealed interface CoordinationBody {
  /** The sequence number lets a later status of one incarnation win over an earlier. */
  record Update(long sequence, @JsonProperty("standing") PeerStatus status)
      implements CoordinationBody {}

  record Raft(@JsonProperty("motion") RaftMessage message) implements CoordinationBody {}

  /** The final ledger: the answer to any other coordination message about a batch that is over. */
  record Concluded(Ledger ledger) implements CoordinationBody {}

  default PeerMessage.Coordination about(BatchId batch) {
    return new PeerMessage.Coordination(batch, RecordJson.write(this).getBytes(UTF_8));
  }

  /** Throws {@link IllegalArgumentException} if the body is malformed. */
  static CoordinationBody in(PeerMessage.Coordination coordination) {
    return RecordJson.read(new String(coordination.body(), UTF_8), CoordinationBody.class);
  }
}
