package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.agreement.Admitted;
import org.sepia.privacypeer.internal.agreement.AttemptReport;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This peer's part in a batch's attempts, one at a time, and what it has found. */
final class AttemptRunner {
  private static final Logger LOG = LoggerFactory.getLogger(AttemptRunner.class);

  private final Batch batch;
  private final PeerContext context;
  private final ReceivedSubmissions submissions;
  private final Runnable changed;
  private Set<String> committee = Set.of();
  private int version;

  /** The ledger whose attempt is meant for this peer, until that has begun. */
  private @Nullable Ledger waiting;

  private @Nullable Admitted admitted;
  private boolean sawAlarm;
  private @Nullable Runnable stopper;
  private @Nullable AttemptReport attemptReport;

  /** {@code changed} is called on the node's thread when an attempt has ended. */
  AttemptRunner(
      Batch batch, PeerContext context, ReceivedSubmissions submissions, Runnable changed) {
    this.batch = batch;
    this.context = context;
    this.submissions = submissions;
    this.changed = changed;
    admitted = batch.edition().isActive() ? context.journal().admitted(batch).orElse(null) : null;
    // Outcomes from before a crash may still complete a quorum.
    List<PrivacyJournal.Computed> outcomes = context.journal().outcomes(batch);
    outcomes.stream()
        .mapToInt(PrivacyJournal.Computed::attempt)
        .max()
        .ifPresent(
            last -> {
              Map<String, String> digests = new TreeMap<>();
              outcomes.stream()
                  .filter(o -> o.attempt() == last)
                  .forEach(o -> digests.put(o.job(), digest(o.report())));
              attemptReport = new AttemptReport(last, true, null, digests, Map.of());
            });
  }

  /** Drops the work of earlier versions, and readies this one's if it is meant for this peer. */
  void follow(Ledger ledger) {
    stop();
    version = ledger.version();
    committee = Set.of();
    Ledger.Attempt attempt = ledger.attempt();
    if (attempt == null
        || !Objects.equals(attempt.committee().get(context.self()), context.incarnation())) {
      return;
    }
    committee = attempt.committee().keySet();
    waiting = ledger;
  }

  /** Begins what is ready. */
  void begin() {
    Ledger ledger = waiting;
    waiting = null;
    if (ledger == null) {
      return;
    }
    Assignment assignment =
        new Assignment(batch, ledger, context.self(), context.files(), admitted);
    Set<String> atHand =
        Sets.filter(
            Set.copyOf(batch.edition().privacyPeers()),
            name -> name.equals(context.self()) || context.linked().contains(name));
    if (!assignment.isAllowed(atHand) || !atHand.containsAll(committee)) {
      attemptReport = AttemptReport.disturbed(version);
      return;
    }
    context.metrics().attempts().inc();
    Set<String> members = committee;
    stopper =
        context
            .executor()
            .start(
                assignment,
                product ->
                    context
                        .environment()
                        .loop()
                        .execute(() -> finish(ledger.version(), members, product)));
  }

  private void finish(int attempt, Set<String> members, Assignment.Product product) {
    if (product.alarm()) { // even of an attempt that has been given up
      sawAlarm = true;
      LOG.warn("{}: a check failed in the attempt of {}.", batch, String.join(", ", members));
    }
    if (attempt != version || stopper == null) {
      return;
    }
    stopper = null;
    product
        .failures()
        .forEach(
            (job, sentence) -> LOG.info("{}, job {}: an attempt failed. {}", batch, job, sentence));
    submissions.lose(product.unreadable());
    try {
      if (product.admitted() != null) {
        context.journal().save(batch, product.admitted());
        admitted = product.admitted();
      }
      if (!product.reports().isEmpty()) {
        context.journal().save(batch, attempt, product.reports());
      }
      attemptReport =
          new AttemptReport(
              attempt,
              !product.unreadable().isEmpty(),
              product.disqualified(),
              new TreeMap<>(Maps.transformValues(product.reports(), AttemptRunner::digest)),
              product.failures());
    } catch (StorageException e) {
      LOG.warn("{}: the outcome cannot be kept. {}", batch, e.getMessage());
      attemptReport = AttemptReport.disturbed(attempt);
    }
    changed.run();
  }

  /** Frames may have gone with the link, so an attempt with this member cannot be relied on. */
  void unlinked(String member) {
    if (committee.contains(member)) {
      stop();
      attemptReport =
          attemptReport != null && attemptReport.attempt() == version
              ? attemptReport.butDisturbed()
              : AttemptReport.disturbed(version);
    }
  }

  @Nullable Admitted admitted() {
    return admitted;
  }

  boolean sawAlarm() {
    return sawAlarm;
  }

  void stop() {
    waiting = null;
    if (stopper != null) {
      stopper.run();
      stopper = null;
    }
  }

  @Nullable AttemptReport attemptReport() {
    return attemptReport;
  }

  private static String digest(PeerMessage.Report report) {
    return Hashing.sha256().hashBytes(report.outcome()).toString();
  }
}
