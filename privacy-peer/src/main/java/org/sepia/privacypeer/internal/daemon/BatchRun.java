package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.privacypeer.internal.agreement.Availability;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.PeerStatus;
import org.sepia.privacypeer.internal.agreement.Planner;
import org.sepia.privacypeer.internal.consensus.Consensus;
import org.sepia.privacypeer.internal.consensus.RaftMessage;

/**
 * One batch at one privacy peer, until it ends. Events only change what it knows; {@link #advance}
 * then does whatever follows, so their order does not matter.
 */
final class BatchRun {
  /** How long the peer that is first in line has to get elected, before any other tries. */
  private static final Duration PRECEDENCE = Duration.ofSeconds(2);

  /** How long later batches wait for the others' first word on this one. */
  private static final Duration ROLL_CALL = Duration.ofSeconds(1);

  /** How long a step may be due before any peer may lead: the best-connected may be unable to. */
  private static final Duration IMPASSE = Duration.ofSeconds(10);

  /**
   * How long a peer that could not save its votes stays out of Raft. It polls everyone as it
   * rejoins, so rejoining at each answer would multiply the messages without end.
   */
  private static final Duration RECESS = Duration.ofSeconds(1);

  private final Batch batch;
  private final PeerContext context;
  private final ReceivedSubmissions intake;
  private final StatusExchange statusExchange;
  private final AttemptRunner attempts;
  private Ledger ledger = Ledger.BLANK;
  private Instant ledgerSince;
  private @Nullable Consensus consensus;
  private Instant convened;
  private Instant lastStep = Instant.EPOCH;
  private @Nullable Instant stepDueSince;
  private @Nullable Instant awakeSince;
  private boolean anyoneMayLead;
  private boolean hasQuorum;
  private boolean isOver;

  /** Resumes from the journal. {@code changed} asks for a call to {@link #advance}. */
  BatchRun(Batch batch, PeerContext context, Consumer<BatchId> changed) {
    this.batch = batch;
    this.context = context;
    this.intake = new ReceivedSubmissions(batch, context);
    this.statusExchange = new StatusExchange(batch, context);
    this.attempts = new AttemptRunner(batch, context, intake, () -> changed.accept(batch.id()));
    this.ledgerSince = context.now();
    this.convened = context.now();
  }

  Batch batch() {
    return batch;
  }

  Ledger ledger() {
    return ledger;
  }

  ReceivedSubmissions intake() {
    return intake;
  }

  Optional<String> leader() {
    return consensus == null ? Optional.empty() : consensus.leader();
  }

  /** Whether a committee is at work. A batch that has lost its quorum takes up no room. */
  boolean hasAttempt() {
    return hasQuorum && ledger.attempt() != null;
  }

  /** Whether it is to go before later batches: a step is due, or the others have yet to answer. */
  boolean isInLine() {
    return stepDueSince != null
        || (awakeSince != null && context.now().isBefore(awakeSince.plus(ROLL_CALL)));
  }

  void receive(String member, MemoBody note) {
    if (note instanceof MemoBody.Update update) {
      statusExchange.hear(member, update);
      adopt(update.standing().ledger());
    } else if (note instanceof MemoBody.Concluded concluded) {
      adopt(concluded.ledger());
    } else if (note instanceof MemoBody.Raft raft && hasEnded() && !isInRecess()) {
      convene().receive(member, raft.motion());
    }
  }

  void unlinked(String member) {
    statusExchange.forget(member);
    attempts.unlinked(member);
  }

  /**
   * Closes, votes, leads and tells the others, as far as each is due.
   *
   * @param hasRoom whether another batch may be worked on beside those that are
   */
  void advance(boolean hasRoom) {
    if (!hasEnded() || ledger.isFinal(batch)) {
      return;
    }
    if ((!hasRoom || isOvertaken())
        && awakeSince == null
        && consensus == null
        && ledger.version() == 0) {
      intake.closeIfDue(false);
      return; // in a backlog, where any talk would only slow down those ahead
    }
    try {
      intake.closeIfDue(ledger.roster() != null);
      if (awakeSince == null && intake.isClosed()) {
        awakeSince = context.now();
      }
      takeStock(hasRoom);
      if (consensus != null || (stepDueSince != null && !isInRecess())) {
        Consensus group = convene();
        step(group);
        if (group.mayPropose() && isFitToLead()) {
          plan().ifPresent(next -> group.propose(RecordJson.write(next)));
          step(group);
        }
      }
    } finally {
      // Even with a full disk, so that the others know where it stands.
      statusExchange.tell(standing(), hasRoom || ledger.attempt() != null);
    }
  }

  /**
   * In a backlog that lasts, each batch's turn would come just too late. Some are let go, so that
   * others finish.
   */
  private boolean isOvertaken() {
    return context
        .now()
        .isAfter(
            ledgerSince.plus(batch.edition().timing().keepShares().multipliedBy(3).dividedBy(4)));
  }

  private void takeStock(boolean hasRoom) {
    hasQuorum = (hasRoom || ledger.attempt() != null) && attendance().hasQuorum();
    if (plan().isEmpty()) {
      stepDueSince = null;
    } else if (stepDueSince == null) {
      stepDueSince = context.now();
    } else {
      anyoneMayLead |= context.now().isAfter(stepDueSince.plus(IMPASSE));
    }
  }

  private boolean isFitToLead() {
    Availability attendance = attendance();
    return attendance.hasQuorum() && (anyoneMayLead || attendance.isBestConnected());
  }

  /** What this peer would propose if it led. There is no election until there is something. */
  private Optional<Ledger> plan() {
    if (!hasQuorum || !intake.isClosed() || ledger.isFinal(batch)) {
      return Optional.empty();
    }
    Instant now = context.now();
    return Planner.next(batch, ledger, attendance(), now, !now.isBefore(ledgerSince.plus(pause())));
  }

  /** Nobody votes on a window before its end, so one that ends after a restore is safe to join. */
  private boolean hasEnded() {
    return !context.now().isBefore(batch.end());
  }

  /**
   * The wait before another attempt: none at first, then doubling up to a fiftieth of the shares'
   * life.
   */
  private Duration pause() {
    int excess = ledger.failures() - 2;
    return excess < 0
        ? Duration.ZERO
        : Comparators.min(
            Duration.ofMillis(100L << Math.min(excess, 20)),
            batch.edition().timing().keepShares().dividedBy(50));
  }

  private boolean isInRecess() {
    return consensus == null
        && Duration.between(lastStep, context.now()).abs().compareTo(RECESS) < 0;
  }

  private Consensus convene() {
    if (consensus == null) {
      context.seal().cover(batch);
      consensus =
          new Consensus(
              context.self(),
              batch.edition().privacyPeers(),
              context.journal().votes(batch),
              context.world().clock());
      convened = context.now();
    }
    return consensus;
  }

  private void step(Consensus group) {
    lastStep = context.now();
    consensus = null; // if the votes cannot be saved, it starts again from those that were
    Consensus.Step step = group.step(votes -> context.journal().save(batch, votes));
    consensus = group;
    for (Consensus.Outgoing outgoing : step.outgoing()) {
      if (maySend(outgoing.motion().kind())) {
        context
            .world()
            .post()
            .send(outgoing.member(), new MemoBody.Raft(outgoing.motion()).about(batch.id()));
      }
    }
    step.committed().forEach(text -> adopt(RecordJson.read(text, Ledger.class)));
  }

  /** Raft allows any message to be lost, so losing some on purpose safely steers who leads. */
  private boolean maySend(RaftMessage.Kind kind) {
    return switch (kind) {
      case POLL ->
          isFitToLead()
              && (attendance().isFirstInLine() || context.now().isAfter(convened.plus(PRECEDENCE)));
      case VOTE, APPEND -> isFitToLead();
      default -> true;
    };
  }

  private void adopt(Ledger agreed) {
    if (agreed.follows(ledger)) {
      ledger = agreed;
      ledgerSince = context.now();
      stepDueSince = null;
      attempts.follow(agreed);
    }
  }

  private PeerStatus standing() {
    NavigableSet<String> links = new TreeSet<>(batch.edition().privacyPeers());
    links.retainAll(context.linked());
    return new PeerStatus(
        context.incarnation(), links, intake.isClosed(), intake.held(), ledger, attempts.finding());
  }

  private Availability attendance() {
    return statusExchange.attendance(standing());
  }

  /** Why it has not ended, in a sentence that names who is missing. */
  String obstacle() {
    return Planner.obstacle(ledger, attendance());
  }

  /** Whether it has been stopped. With a full disk it lingers, its shares deleted. */
  boolean isOver() {
    return isOver;
  }

  void stop() {
    isOver = true;
    attempts.stop();
  }
}
