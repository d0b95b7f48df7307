package org.sepia.net.internal.message;

import java.util.Map;
import java.util.UUID;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.wire.Outcomes;

/**
 * A message between daemons about one batch. Any message may be lost, repeated or late: whoever
 * needs an answer asks again. Arrays are handed over, not copied, and not printed.
 */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface PeerMessage {
  BatchId batch();

  /** From an input peer to a privacy peer. */
  sealed interface FromInputPeer extends PeerMessage {}

  /** From a privacy peer to an input peer. */
  sealed interface ToInputPeer extends PeerMessage {}

  /**
   * The shares for every job of the batch, end to end. The id tells one sharing from another.
   * Answered by a {@link Receipt} or a {@link Refusal}.
   *
   * <p>It is sent whole. A large one is received in pieces, in order and with no other message of
   * its sender's between them; they stop short if the link ends. Only the last is answered.
   *
   * @param size the bytes of the whole
   * @param offset where in the whole these shares begin
   */
  record Submission(BatchId batch, UUID id, int size, int offset, byte[] shares)
      implements FromInputPeer {
    public static final int PIECE_BYTES = 256 << 10;

    /** A whole one. */
    public Submission(BatchId batch, UUID id, byte[] shares) {
      this(batch, id, shares.length, 0, shares);
    }

    public boolean isLast() {
      return offset + shares.length == size;
    }
  }

  /**
   * The sender will not submit, so nobody need wait for it. Why is its own affair. Not answered.
   */
  record Abstention(BatchId batch) implements FromInputPeer {}

  /**
   * The sender has asked the question that the batch is, and signs its name. Not answered, but
   * passed on as a {@link Call}.
   */
  record Question(BatchId batch, byte[] signature) implements FromInputPeer {}

  /**
   * Tells of a question. Answered by a {@link Submission}, an {@link Abstention} or a {@link Veto}.
   */
  record Call(BatchId batch, byte[] signature) implements ToInputPeer {}

  /**
   * The question is over its asker's quota at the sender, so nobody is to answer it. Not answered.
   */
  record Veto(BatchId batch) implements FromInputPeer {}

  /** A check between the privacy peers has failed in the batch. Not answered. */
  record Alarm(BatchId batch) implements ToInputPeer {}

  /**
   * Asks how the batch ended. Answered by its {@link Ending}, by {@link NoRecord}, or by nothing
   * while it is under way.
   */
  record Inquiry(BatchId batch) implements FromInputPeer {}

  /** The submission is on the privacy peer's disk. */
  record Receipt(BatchId batch, UUID id) implements ToInputPeer {}

  /**
   * The submission was not taken.
   *
   * @param lasting false if sending it again later may help, as with a full disk or an early clock
   */
  record Refusal(BatchId batch, boolean lasting, String sentence) implements ToInputPeer {}

  /** The privacy peer has no ending for the batch, and will have none. */
  record NoRecord(BatchId batch, String sentence) implements ToInputPeer {}

  /**
   * How the batch ended. It is sent to every linked input peer of the edition, and later to any
   * that asks. A job that has a result which the sender did not help to compute is in neither map.
   *
   * @param reports by job, the outcomes that the sender computed
   * @param failures by job, why there is no result, in a sentence that names who was missing
   */
  record Ending(BatchId batch, Map<String, Report> reports, Map<String, String> failures)
      implements ToInputPeer {}

  /** An outcome as {@link Outcomes} encodes it, and what it cost the sender. */
  record Report(byte[] outcome, Cost cost) {}

  /** Status or consensus between privacy peers, who alone read the body. */
  record Coordination(BatchId batch, byte[] body) implements PeerMessage {
    public static final int MAX_BYTES = 4 << 20;
  }
}
