package org.sepia.net.internal.wire;

import java.util.Arrays;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.window.Layout;
import org.sepia.net.internal.letter.Letter;

/** The kinds of letter, each with the longest body it may have. The code is the position plus 1. */
public enum LetterKind {
  SUBMISSION(Letter.Submission.class, Layout.MAX_BYTES),
  ABSTENTION(Letter.Abstention.class, 0),
  INQUIRY(Letter.Inquiry.class, 0),
  RECEIPT(Letter.Receipt.class, 0),
  REFUSAL(Letter.Refusal.class, 4096),
  NO_RECORD(Letter.NoRecord.class, 4096),
  ENDING(Letter.Ending.class, 1 << 30),
  MEMO(Letter.Memo.class, Letter.Memo.MAX_BYTES),
  QUESTION(Letter.Question.class, 2048),
  CALL(Letter.Call.class, 2048),
  VETO(Letter.Veto.class, 0),
  ALARM(Letter.Alarm.class, 0);

  private static final LetterKind[] ALL = values();

  private final Class<? extends Letter> type;
  final int maxBytes;

  LetterKind(Class<? extends Letter> type, int maxBytes) {
    this.type = type;
    this.maxBytes = maxBytes;
  }

  public static LetterKind of(Letter letter) {
    return Arrays.stream(ALL).filter(kind -> kind.type.isInstance(letter)).findAny().orElseThrow();
  }

  static LetterKind of(int code) {
    if (code < 1 || code > ALL.length) {
      throw new WireException("sent a letter of the unknown kind " + code);
    }
    return ALL[code - 1];
  }

  int code() {
    return Arrays.asList(ALL).indexOf(this) + 1;
  }

  /** Whether the roles allow such a letter from one member to another. */
  public boolean goes(Member from, Member to) {
    return (from instanceof Member.InputPeer) == Letter.FromInputPeer.class.isAssignableFrom(type)
        && (to instanceof Member.InputPeer) == Letter.ToInputPeer.class.isAssignableFrom(type);
  }
}
