package org.sepia.net.internal.peers;

import java.util.List;
import java.util.Optional;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.wire.Proposal;

/** Where a privacy peer keeps proposed editions. Any thread may call, and may wait for the disk. */
public interface ProposalHolder {
  /** Stores what a member offers, or says in a sentence why not. */
  Optional<String> take(Member from, Proposal proposal);

  List<Proposal> held();
}
