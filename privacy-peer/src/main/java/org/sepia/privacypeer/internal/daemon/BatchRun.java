package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.internal.sharing.Threshold;
import org.sepia.privacypeer.internal.agreement.Availability;
import org.sepia.privacypeer.internal.agreement.Evidence;
import org.sepia.privacypeer.internal.agreement.JobFailures;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.PeerStatus;
import org.sepia.privacypeer.internal.agreement.Planner;
import org.sepia.privacypeer.internal.consensus.Consensus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One batch at one privacy peer, until it ends. Events only change what it knows; {@link #advance}
 * then does whatever follows, so their order does not matter.
 */
final class BatchRun {

  /** How long later batches wait for the others' first word on this one. */
  private static final Duration STATUS_WAIT = Duration.ofSeconds(1);

  /** How long a step may be due before any peer may lead: the best-connected may be unable to. */
  private static final Duration STALL_TIMEOUT = Duration.ofSeconds(10);

  /** The least time that an active committee has for an attempt. */
  private static final Duration SHORTEST_TURN = Duration.ofSeconds(30);

  /** Far more than wait at once under honest leaders. */
  private static final int MAX_PROPOSALS = 128;

  private static final Logger LOG = LoggerFactory.getLogger(BatchRun.class);

  private final Batch batch;
  private final PeerContext context;
  private final ReceivedSubmissions submissions;
  private final StatusExchange statusExchange;
  private final AttemptRunner attempts;
  private final BatchConsensus consensus;

  /**
   * Under active security: what Raft has committed and this peer has yet to check, and what each
   * other peer has shown.
   */
  private final List<Ledger> proposals = new ArrayList<>();

  private final Map<String, Ledger> shown = new HashMap<>();

  /**
   * A leader under which a step stayed due. It is not heard any more, so that another is elected.
   */
  private @Nullable String deposed;

  private Instant deposedAt = Instant.MIN;
  private boolean alarm;
  private int overdueAttempts;
  private Ledger ledger;
  private Instant ledgerSince;

  private @Nullable Instant stepDueSince;
  private @Nullable Instant awakeSince;
  private boolean anyoneMayLead;
  private boolean hasQuorum;
  private boolean isOver;

  /** Resumes from the journal. {@code changed} asks for a call to {@link #advance}. */
  BatchRun(Batch batch, PeerContext context, Consumer<BatchId> changed) {
    this.batch = batch;
    this.context = context;
    this.submissions = new ReceivedSubmissions(batch, context);
    this.statusExchange = new StatusExchange(batch, context);
    this.attempts =
        new AttemptRunner(batch, context, submissions, () -> changed.accept(batch.id()));
    this.ledger = isActive() ? context.journal().confirmed(batch) : Ledger.BLANK;
    this.alarm = context.journal().hasAlarm(batch);
    this.ledgerSince = context.now();
    this.consensus = new BatchConsensus(batch, context);
  }

  private boolean isActive() {
    return batch.edition().isActive();
  }

  Batch batch() {
    return batch;
  }

  Ledger ledger() {
    return ledger;
  }

  ReceivedSubmissions submissions() {
    return submissions;
  }

  Optional<String> leader() {
    return consensus.leader();
  }

  /** Whether a committee is at work. A batch that has lost its quorum takes up no room. */
  boolean hasAttempt() {
    return hasQuorum && ledger.attempt() != null;
  }

  /** Whether it is to go before later batches: a step is due, or the others have yet to answer. */
  boolean isInLine() {
    return stepDueSince != null
        || (awakeSince != null && context.now().isBefore(awakeSince.plus(STATUS_WAIT)));
  }

  void receive(String member, CoordinationBody body) {
    if (body instanceof CoordinationBody.Update update) {
      statusExchange.hear(member, update);
      noteLedger(member, update.status().ledger());
      if (isActive() && Objects.equals(update.status().alarm(), true)) {
        raiseAlarm(member);
      }
    } else if (body instanceof CoordinationBody.Concluded concluded) {
      noteLedger(member, concluded.ledger());
    } else if (body instanceof CoordinationBody.Raft raft
        && !member.equals(deposed)
        && hasEnded()
        && !consensus.mustWaitToRejoin()) {
      consensus.join().receive(member, raft.message());
    }
  }

  /** Under passive security one peer's word is enough. */
  private void noteLedger(String member, Ledger theirs) {
    if (isActive()) {
      shown.merge(member, theirs, (known, told) -> told.version() > known.version() ? told : known);
    } else {
      adopt(theirs);
    }
  }

  private void raiseAlarm(String witness) {
    Alarms.raise(batch, context, witness);
    alarm = true;
  }

  /**
   * Takes up what the evidence bears out, and then any attempt that a quorum has confirmed the
   * grounds of.
   */
  private void checkProposals() {
    if (!isActive()) {
      return;
    }
    if (attempts.sawAlarm() && !alarm) {
      raiseAlarm(context.self());
    }
    for (Optional<Ledger> next = evidence().next(proposals);
        next.isPresent();
        next = evidence().next(proposals)) {
      context.beforeVoting().accept(batch);
      context.journal().confirm(batch, next.get());
      adopt(next.get());
    }
    proposals.removeIf(proposal -> proposal.version() <= ledger.version());
    Instant stalled = context.now().minus(STALL_TIMEOUT);
    if (stepDueSince != null && stepDueSince.isBefore(stalled) && deposedAt.isBefore(stalled)) {
      deposed = leader().orElse(deposed);
      deposedAt = context.now();
    }
    if (evidence().isConfirmed()) {
      attempts.begin();
    }
  }

  private Evidence evidence() {
    return new Evidence(batch, ledger, availability(), shown, attempts.admitted());
  }

  void unlinked(String member) {
    statusExchange.forget(member);
    attempts.unlinked(member);
    submissions.discard(member);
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
        && !consensus.isJoined()
        && ledger.version() == 0
        && shown.values().stream().allMatch(other -> other.version() == 0)) {
      submissions.closeIfDue(false);
      return; // in a backlog, where any talk would only slow down those ahead
    }
    try {
      submissions.closeIfDue(ledger.roster() != null);
      checkProposals();
      if (awakeSince == null && submissions.isClosed()) {
        awakeSince = context.now();
      }
      updateState(hasRoom);
      if (consensus.isJoined() || (stepDueSince != null && !consensus.mustWaitToRejoin())) {
        Consensus group = consensus.join();
        step();
        checkProposals();
        if (group.mayPropose() && isFitToLead()) {
          plan().ifPresent(next -> group.propose(RecordJson.write(next)));
          step();
          checkProposals();
        }
      }
    } finally {
      // Even with a full disk, so that the others know where it stands.
      statusExchange.tell(status(), hasRoom || ledger.attempt() != null);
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

  private void updateState(boolean hasRoom) {
    hasQuorum = (hasRoom || ledger.attempt() != null) && availability().hasQuorum();
    if (plan().isEmpty()) {
      stepDueSince = null;
    } else if (stepDueSince == null) {
      stepDueSince = context.now();
    } else {
      anyoneMayLead |= context.now().isAfter(stepDueSince.plus(STALL_TIMEOUT));
    }
  }

  private boolean isFitToLead() {
    Availability availability = availability();
    return availability.hasQuorum() && (anyoneMayLead || availability.isBestConnected());
  }

  /** What this peer would propose if it led. There is no election until there is something. */
  private Optional<Ledger> plan() {
    if (!hasQuorum || !submissions.isClosed() || ledger.isFinal(batch)) {
      return Optional.empty();
    }
    Instant now = context.now();
    return Planner.next(
        batch,
        ledger,
        availability(),
        now,
        !now.isBefore(ledgerSince.plus(pause())),
        isOverdue(now));
  }

  /**
   * A cheat can hold an attempt up by sending nothing. With a spare peer, another committee then
   * gets its turn, which is twice as long in case the job is merely slow.
   */
  private boolean isOverdue(Instant now) {
    int peers = batch.edition().privacyPeers().size();
    Duration turn =
        Comparators.max(SHORTEST_TURN, batch.edition().timing().keepShares().dividedBy(peers + 1L));
    return isActive()
        && peers > Threshold.activeCommittee(batch.edition().members().threshold())
        && now.isAfter(ledgerSince.plus(turn.multipliedBy(1L << overdueAttempts)));
  }

  /** Nobody votes on a window before its end, so one that ends after a restore is safe to join. */
  private boolean hasEnded() {
    return !context.now().isBefore(batch.due());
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

  private void step() {
    consensus
        .step(this::isFitToLead, () -> availability().isFirstInLine())
        .forEach(this::committed);
  }

  private void committed(String text) {
    if (!isActive()) {
      adopt(RecordJson.read(text, Ledger.class));
      return;
    }
    try {
      if (proposals.size() < MAX_PROPOSALS) {
        proposals.add(RecordJson.read(text, Ledger.class));
      }
    } catch (IllegalArgumentException e) {
      LOG.debug("{}: a leader has proposed something that is no ledger.", batch);
    }
  }

  private void adopt(Ledger agreed) {
    if (agreed.follows(ledger)) {
      overdueAttempts +=
          ledger.attempt() != null && isOverdue(context.now().plus(STATUS_WAIT)) ? 1 : 0;
      ledger = agreed;
      ledgerSince = context.now();
      stepDueSince = null;
      attempts.follow(agreed);
      if (!isActive()) {
        attempts.begin();
      }
    }
  }

  private PeerStatus status() {
    NavigableSet<String> links = new TreeSet<>(batch.edition().privacyPeers());
    links.retainAll(context.linked());
    return new PeerStatus(
        context.incarnation(),
        links,
        submissions.isClosed(),
        submissions.held(),
        ledger,
        attempts.attemptReport(),
        Optional.ofNullable(attempts.admitted()).map(own -> own.verdict().attempt()).orElse(null),
        alarm ? true : null);
  }

  private Availability availability() {
    return statusExchange.availability(status());
  }

  /** Why it has not ended, in a sentence that names who is missing. */
  String obstacle() {
    return JobFailures.obstacle(ledger, availability());
  }

  /** Whether it has been stopped. With a full disk it lingers, its shares deleted. */
  boolean isOver() {
    return isOver;
  }

  void stop() {
    isOver = true;
    attempts.stop();
    submissions.discardUnfinished();
  }
}
