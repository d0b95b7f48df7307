package org.sepia.net.internal.wire;

import java.util.Arrays;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.window.Layout;
import org.sepia.net.internal.message.PeerMessage;

/**
 * The kinds of message, each with the longest body it may have. The code is the position plus 1.
 */
public enum MessageKind {
  SUBMISSION(PeerMessage.Submission.class, Layout.MAX_BYTES),
  ABSTENTION(PeerMessage.Abstention.class, 0),
  INQUIRY(PeerMessage.Inquiry.class, 0),
  RECEIPT(PeerMessage.Receipt.class, 0),
  REFUSAL(PeerMessage.Refusal.class, 4096),
  NO_RECORD(PeerMessage.NoRecord.class, 4096),
  ENDING(PeerMessage.Ending.class, 1 << 30),
  COORDINATION(PeerMessage.Coordination.class, PeerMessage.Coordination.MAX_BYTES),
  QUESTION(PeerMessage.Question.class, 2048),
  CALL(PeerMessage.Call.class, 2048),
  VETO(PeerMessage.Veto.class, 0),
  ALARM(PeerMessage.Alarm.class, 0);

  private static final MessageKind[] ALL = values();

  private final Class<? extends PeerMessage> type;
  final int maxBytes;

  MessageKind(Class<? extends PeerMessage> type, int maxBytes) {
    this.type = type;
    this.maxBytes = maxBytes;
  }

  public static MessageKind of(PeerMessage message) {
    return Arrays.stream(ALL).filter(kind -> kind.type.isInstance(message)).findAny().orElseThrow();
  }

  static MessageKind of(int code) {
    if (code < 1 || code > ALL.length) {
      throw new WireException("sent a message of the unknown kind " + code);
    }
    return ALL[code - 1];
  }

  int code() {
    return Arrays.asList(ALL).indexOf(this) + 1;
  }

  /** Whether the roles allow such a message from one member to another. */
  public boolean goes(Member from, Member to) {
    return (from instanceof Member.InputPeer)
            == PeerMessage.FromInputPeer.class.isAssignableFrom(type)
        && (to instanceof Member.InputPeer) == PeerMessage.ToInputPeer.class.isAssignableFrom(type);
  }
}
