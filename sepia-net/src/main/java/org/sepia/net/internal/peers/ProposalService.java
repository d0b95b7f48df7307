package org.sepia.net.internal.peers;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.wire.EditionNotice;
import org.sepia.net.internal.wire.MessageBodies;
import org.sepia.net.internal.wire.Proposal;
import org.sepia.net.internal.wire.ProposalKind;
import org.sepia.net.internal.wire.WireException;

/** A daemon's side of the messages about proposals. They never reach its node. */
final class ProposalService {
  private final Executor workers;
  private volatile @Nullable ProposalHolder holder;

  ProposalService(Executor workers) {
    this.workers = workers;
  }

  void serve(ProposalHolder proposals) {
    holder = proposals;
  }

  /** Who reads the announced body. */
  Consumer<byte[]> announced(ActiveLink link, RemotePeer sender, ProposalKind kind) {
    ProposalHolder proposals = holder;
    if (kind == ProposalKind.NOTICES && !link.isProbe()) {
      return body -> link.remote.heardNotices(EditionNotice.decode(body));
    } else if (proposals == null
        || (kind != ProposalKind.OFFER && kind != ProposalKind.REQUEST)
        || !link.mayAsk()) {
      throw new WireException("sent a message about proposals out of turn");
    } else if (kind == ProposalKind.REQUEST) {
      return body -> workers.execute(() -> answer(link, handOut(proposals.held(), link, sender)));
    }
    return body -> {
      Proposal proposal = Proposal.decode(body);
      workers.execute(() -> answer(link, proposals.take(link.link.peer(), proposal).orElse("")));
    };
  }

  /** A member that a proposal removes is not told of it. */
  private static String handOut(List<Proposal> held, ActiveLink link, RemotePeer asker) {
    Member member = link.link.peer();
    String remark = "";
    for (Proposal proposal : held) {
      if (proposal.lists(member)) {
        asker.charge(proposal.bytes().length / ReceiveQuota.TERMS_BYTES);
        link.send(ProposalKind.COPY, proposal.bytes());
      } else if (proposal.names(member.name())) {
        remark =
            "Edition %d, as %s proposes it, lists another key for %s. Only that key can fetch it, and only from a privacy peer that has installed it."
                .formatted(proposal.edition(), proposal.author(), member.name());
      }
    }
    return remark;
  }

  private static void answer(ActiveLink link, String sentence) {
    link.send(ProposalKind.ANSWER, MessageBodies.encodeText(sentence));
  }
}
