package org.sepia.privacypeer.internal.daemon;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.privacypeer.internal.consensus.Consensus;

/**
 * This peer's part in one batch's Raft group, which it joins only once there is something to agree
 * on.
 */
final class BatchConsensus {
  /** How long the peer that is first in line has to get elected, before any other tries. */
  private static final Duration ELECTION_HEAD_START = Duration.ofSeconds(2);

  /**
   * How long a peer that could not save its votes stays out of Raft. It polls everyone as it
   * rejoins, so rejoining at each answer would multiply the messages without end.
   */
  private static final Duration REJOIN_DELAY = Duration.ofSeconds(1);

  private final Batch batch;
  private final PeerContext context;
  private @Nullable Consensus group;
  private Instant joined = Instant.EPOCH;
  private Instant lastStep = Instant.EPOCH;

  BatchConsensus(Batch batch, PeerContext context) {
    this.batch = batch;
    this.context = context;
  }

  boolean isJoined() {
    return group != null;
  }

  Optional<String> leader() {
    return group == null ? Optional.empty() : group.leader();
  }

  boolean mustWaitToRejoin() {
    return group == null
        && Duration.between(lastStep, context.now()).abs().compareTo(REJOIN_DELAY) < 0;
  }

  /** The group, which is joined from the journalled votes if need be. */
  Consensus join() {
    if (group == null) {
      context.beforeVoting().accept(batch);
      group =
          new Consensus(
              context.self(),
              batch.edition().privacyPeers(),
              context.journal().votes(batch),
              context.environment().clock());
      joined = context.now();
    }
    return group;
  }

  /**
   * Saves the votes, sends what is due and returns what is newly committed. Raft allows any message
   * to be lost, so losing some on purpose safely steers who leads.
   */
  List<String> step(BooleanSupplier isFitToLead, BooleanSupplier isFirstInLine) {
    Consensus running = join();
    lastStep = context.now();
    group = null; // if the votes cannot be saved, it starts again from those that were
    Consensus.Step step = running.step(votes -> context.journal().save(batch, votes));
    group = running;
    for (Consensus.Outgoing outgoing : step.outgoing()) {
      boolean maySend =
          switch (outgoing.message().kind()) {
            case POLL ->
                isFitToLead.getAsBoolean()
                    && (isFirstInLine.getAsBoolean()
                        || context.now().isAfter(joined.plus(ELECTION_HEAD_START)));
            case VOTE, APPEND -> isFitToLead.getAsBoolean();
            default -> true;
          };
      if (maySend) {
        context
            .environment()
            .messages()
            .send(
                outgoing.member(), new CoordinationBody.Raft(outgoing.message()).about(batch.id()));
      }
    }
    return step.committed();
  }
}
