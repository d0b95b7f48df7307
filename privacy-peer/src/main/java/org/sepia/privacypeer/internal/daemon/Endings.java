package org.sepia.privacypeer.internal.daemon;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.sepia.net.internal.edition.Batch;
import org.sepia.net.internal.edition.JobTerms;
import org.sepia.net.internal.letter.Letter;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends batches, and tells whoever asks how they ended. */
final class Endings {
  private static final Logger LOG = LoggerFactory.getLogger(Endings.class);

  private final Office office;

  Endings(Office office) {
    this.office = office;
  }

  /** Deletes the shares, whatever else fails, then records the ending and announces it. */
  void conclude(Batch batch, Journal.Conclusion conclusion) {
    office.files().delete(batch);
    office.journal().conclude(batch, conclusion);
    Letter.Ending ending = of(batch, conclusion);
    batch.edition().inputPeers().forEach(member -> office.world().post().send(member, ending));
    if (conclusion.obstacle() == null) {
      Letter memo = new Note.Concluded(conclusion.ledger()).about(batch.id());
      batch.edition().privacyPeers().stream()
          .filter(office.linked()::contains)
          .forEach(member -> office.world().post().send(member, memo));
    }
    for (JobTerms job : batch.jobs()) {
      String failure = ending.failures().get(job.name());
      office.gauges().jobs().labelValues(job.name(), failure == null ? "result" : "failed").inc();
      if (failure == null) {
        LOG.info(
            "{}, job {}: computed over a roster of {}.",
            batch,
            job.name(),
            requireNonNull(conclusion.ledger().roster()).size());
      } else {
        LOG.warn("{}, job {}: no result. {}", batch, job.name(), failure);
      }
    }
    office.gauges().latency().set(Duration.between(batch.end(), office.now()).toMillis() / 1000.0);
  }

  /** An outcome is reported only once it is agreed to be the one that stands. */
  Letter.Ending of(Batch batch, Journal.Conclusion conclusion) {
    Map<String, Ledger.Finish> finishes = conclusion.ledger().finishes();
    Map<String, Letter.Report> reports = new TreeMap<>();
    for (Journal.Computed computed : office.journal().outcomes(batch)) {
      if (new Ledger.Finish(computed.attempt(), null).equals(finishes.get(computed.job()))) {
        reports.put(computed.job(), computed.report());
      }
    }
    Map<String, String> failures = new TreeMap<>();
    for (JobTerms job : batch.jobs()) {
      Ledger.Finish finish = finishes.get(job.name());
      String failure = finish == null ? conclusion.obstacle() : finish.failure();
      if (failure != null) {
        failures.put(job.name(), failure);
      }
    }
    return new Letter.Ending(batch.id(), reports, failures);
  }
}
