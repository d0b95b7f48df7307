package org.sepia.privacypeer.internal.daemon;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends batches, and tells whoever asks how they ended. */
final class FinishedBatches {
  private static final Logger LOG = LoggerFactory.getLogger(FinishedBatches.class);

  private final PeerContext context;

  FinishedBatches(PeerContext context) {
    this.context = context;
  }

  /** Deletes the shares, whatever else fails, then records the ending and announces it. */
  void conclude(Batch batch, PrivacyJournal.Conclusion conclusion) {
    context.files().delete(batch);
    context.journal().conclude(batch, conclusion);
    PeerMessage.Ending ending = of(batch, conclusion);
    batch.inputPeers().forEach(member -> context.environment().messages().send(member, ending));
    if (conclusion.obstacle() == null) {
      PeerMessage coordination =
          new CoordinationBody.Concluded(conclusion.ledger()).about(batch.id());
      batch.edition().privacyPeers().stream()
          .filter(context.linked()::contains)
          .forEach(member -> context.environment().messages().send(member, coordination));
    }
    // No failure: the window began before this peer was set up, or the members have yet to start.
    Map<String, UUID> roster = conclusion.ledger().roster();
    boolean early =
        (batch.kind() != JobGroup.Kind.REPLAY && batch.start().isBefore(context.journal().fence()))
            || (roster != null && roster.isEmpty() && !context.journal().hasOutcomes());
    for (JobTerms job : batch.jobs()) {
      String failure = ending.failures().get(job.name());
      if (failure != null && early) {
        LOG.info(
            "{}, job {}: no result, as this peer or the members had yet to start.",
            batch,
            job.name());
        continue;
      }
      context.metrics().jobs().labelValues(job.name(), failure == null ? "result" : "failed").inc();
      if (failure == null) {
        LOG.info(
            "{}, job {}: computed over a roster of {}.",
            batch,
            job.name(),
            requireNonNull(roster).size());
      } else {
        LOG.warn("{}, job {}: no result. {}", batch, job.name(), failure);
      }
    }
    context
        .metrics()
        .latency()
        .set(Duration.between(batch.due(), context.now()).toMillis() / 1000.0);
  }

  /** An outcome is reported only once it is agreed to be the one that stands. */
  PeerMessage.Ending of(Batch batch, PrivacyJournal.Conclusion conclusion) {
    Map<String, Ledger.Finish> finishes = conclusion.ledger().finishes();
    Map<String, PeerMessage.Report> reports = new TreeMap<>();
    for (PrivacyJournal.Computed computed : context.journal().outcomes(batch)) {
      if (new Ledger.Finish(computed.attempt(), null).equals(finishes.get(computed.job()))) {
        reports.put(computed.job(), computed.report());
      }
    }
    Map<String, String> failures = new TreeMap<>();
    for (JobTerms job : batch.jobs()) {
      Ledger.Finish finish = finishes.get(job.name());
      String failure = finish == null ? conclusion.obstacle() : finish.failure();
      if (failure != null) {
        failures.put(
            job.name(), failure + (context.journal().hasAlarm(batch) ? Alarms.REASON : ""));
      }
    }
    return new PeerMessage.Ending(batch.id(), reports, failures);
  }
}
