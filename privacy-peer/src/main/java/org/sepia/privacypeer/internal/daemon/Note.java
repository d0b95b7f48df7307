package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.sepia.net.internal.edition.BatchId;
import org.sepia.net.internal.letter.Letter;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.Standing;
import org.sepia.privacypeer.internal.consensus.Motion;

/** The body of a {@link Letter.Memo}, in JSON. A kind whose fields change gets a new name. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "note")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Note.Update.class, name = "standing-1"),
  @JsonSubTypes.Type(value = Note.Raft.class, name = "raft-1"),
  @JsonSubTypes.Type(value = Note.Concluded.class, name = "concluded-1")
})
sealed interface Note {
  /** The sequence number lets a later standing of one incarnation win over an earlier. */
  record Update(long sequence, Standing standing) implements Note {}

  record Raft(Motion motion) implements Note {}

  /** The final ledger: the answer to any other note about a batch that is over. */
  record Concluded(Ledger ledger) implements Note {}

  default Letter.Memo about(BatchId batch) {
    return new Letter.Memo(batch, Records.write(this).getBytes(UTF_8));
  }

  /** Throws {@link IllegalArgumentException} if the body is malformed. */
  static Note in(Letter.Memo memo) {
    return Records.read(new String(memo.body(), UTF_8), Note.class);
  }
}
