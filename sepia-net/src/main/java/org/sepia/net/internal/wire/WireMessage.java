package org.sepia.net.internal.wire;

import com.google.common.hash.HashCode;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.sepia.federation.internal.edition.BatchId;

/** Whatever travels in a frame. Arrays are handed over, not copied, and not printed. */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface WireMessage {

  /** A sign of life. */
  record Heartbeat() implements WireMessage {}

  /** Why the sender is closing the connection. */
  record Goodbye(String sentence) implements WireMessage {}

  /** A message that is followed by a body in chunks. */
  sealed interface Announcement extends WireMessage {
    /** The bytes in the body. */
    int size();
  }

  /** The next part of the body that was last announced. */
  record Chunk(byte[] bytes) implements WireMessage {}

  /** A message between privacy peers about one of the sessions that share their link. */
  sealed interface OfSession extends WireMessage {
    /** Which one. */
    long session();
  }

  /** A frame of the engine. */
  record Engine(long session, byte[] frame) implements OfSession {}

  /** The sender has given the session up. Unlike a frame, this is heard between computations. */
  record Abort(long session, String sentence) implements OfSession {}

  /**
   * The first message each way, repeated as time passes and editions change.
   *
   * @param probe whether the sender only tests the connection, which then replaces no other
   * @param editions the digests of its latest editions, by number
   */
  record Introduction(Instant clock, boolean probe, Map<Integer, HashCode> editions)
      implements WireMessage {
    public static final int MAX_EDITIONS = 64;

    /**
     * The same with the latest format of the federation file that the sender reads. It travels as
     * an edition whose number is the format's negative. Release 1.0.0 would refuse a further field,
     * but passes over an edition that it does not hold and that is not the highest.
     */
    public Introduction reading(int format) {
      Map<Integer, HashCode> marked = new TreeMap<>(editions);
      marked.put(-format, HashCode.fromBytes(new byte[32]));
      return new Introduction(clock, probe, marked);
    }

    /** The latest format that the sender reads: 1 unless it says otherwise. */
    public int latestFormat() {
      return editions.keySet().stream().mapToInt(number -> -number).reduce(1, Math::max);
    }
  }

  /** The terms follow of an edition whose digest differs at the two ends. */
  record Terms(int edition, int size) implements Announcement {}

  /** The body of a peer message follows. The id is that of a submission, and otherwise zero. */
  record Envelope(MessageKind kind, BatchId batch, UUID id, int size) implements Announcement {}

  /**
   * A body about proposed editions follows. Only for a peer that reads format 2: release 1.0.0
   * would hang up.
   */
  record AboutProposals(ProposalKind kind, int size) implements Announcement {}
}
