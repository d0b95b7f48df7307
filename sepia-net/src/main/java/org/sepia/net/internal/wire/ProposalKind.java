package org.sepia.net.internal.wire;

import java.util.Arrays;
import org.sepia.federation.internal.member.Member;

/** The messages about proposed editions, each with the longest body it may have. */
public enum ProposalKind {
  /** On a probe, a member's own {@link Proposal}. Followed by an {@link #ANSWER}. */
  OFFER(1, Proposal.MAX_BYTES),
  /** On a probe, asks for a {@link #COPY} of each proposal, and then an {@link #ANSWER}. */
  REQUEST(2, 0),
  COPY(3, Proposal.MAX_BYTES),
  /** Why an offer was not taken or a copy was held back; empty if all is well. */
  ANSWER(4, 4096),
  /** On a daemon's link, all of the sender's {@link EditionNotice}s whenever one changes. */
  NOTICES(5, 1 << 16);

  final int code;
  final int maxBytes;

  ProposalKind(int code, int maxBytes) {
    this.code = code;
    this.maxBytes = maxBytes;
  }

  static ProposalKind of(int code) {
    return Arrays.stream(values())
        .filter(kind -> kind.code == code)
        .findAny()
        .orElseThrow(
            () -> new WireException("sent a message about proposals of the unknown kind " + code));
  }

  /** Whether the roles allow such a message from one member to another. */
  public boolean goes(Member from, Member to) {
    return (this == OFFER || this == REQUEST ? to : from) instanceof Member.PrivacyPeer;
  }
}
