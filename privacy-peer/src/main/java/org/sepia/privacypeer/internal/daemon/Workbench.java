package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.net.internal.edition.Batch;
import org.sepia.net.internal.letter.Letter;
import org.sepia.privacypeer.internal.agreement.Finding;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This peer's part in a batch's attempts, one at a time, and what it has found. */
final class Workbench {
  private static final Logger LOG = LoggerFactory.getLogger(Workbench.class);

  private final Batch batch;
  private final Office office;
  private final Intake intake;
  private final Runnable changed;
  private Set<String> committee = Set.of();
  private int version;
  private @Nullable Runnable stopper;
  private @Nullable Finding finding;

  /** {@code changed} is called on the node's thread when an attempt has ended. */
  Workbench(Batch batch, Office office, Intake intake, Runnable changed) {
    this.batch = batch;
    this.office = office;
    this.intake = intake;
    this.changed = changed;
    // Outcomes from before a crash may still complete a quorum.
    List<Journal.Computed> outcomes = office.journal().outcomes(batch);
    outcomes.stream()
        .mapToInt(Journal.Computed::attempt)
        .max()
        .ifPresent(
            last -> {
              Map<String, String> digests = new TreeMap<>();
              outcomes.stream()
                  .filter(o -> o.attempt() == last)
                  .forEach(o -> digests.put(o.job(), digest(o.report())));
              finding = new Finding(last, true, null, digests, Map.of());
            });
  }

  /** Drops the work of earlier versions, and takes up this one's if it is meant for this peer. */
  void follow(Ledger ledger) {
    stop();
    version = ledger.version();
    committee = Set.of();
    Ledger.Attempt attempt = ledger.attempt();
    if (attempt == null
        || !Objects.equals(attempt.committee().get(office.self()), office.incarnation())) {
      return;
    }
    committee = attempt.committee().keySet();
    if (!committee.stream()
        .allMatch(name -> name.equals(office.self()) || office.linked().contains(name))) {
      finding = Finding.disturbed(version);
      return;
    }
    office.gauges().attempts().inc();
    stopper =
        office
            .computer()
            .start(
                new Assignment(batch, ledger, office.self(), office.files()),
                product -> office.world().loop().execute(() -> finish(ledger.version(), product)));
  }

  private void finish(int attempt, Assignment.Product product) {
    if (attempt != version || stopper == null) {
      return;
    }
    stopper = null;
    product
        .failures()
        .forEach(
            (job, sentence) -> LOG.info("{}, job {}: an attempt failed. {}", batch, job, sentence));
    intake.lose(product.unreadable());
    try {
      if (!product.reports().isEmpty()) {
        office.journal().save(batch, attempt, product.reports());
      }
      finding =
          new Finding(
              attempt,
              !product.unreadable().isEmpty(),
              product.disqualified(),
              new TreeMap<>(Maps.transformValues(product.reports(), Workbench::digest)),
              product.failures());
    } catch (StorageException e) {
      LOG.warn("{}: the outcome cannot be kept. {}", batch, e.getMessage());
      finding = Finding.disturbed(attempt);
    }
    changed.run();
  }

  /** Frames may have gone with the link, so an attempt with this member cannot be relied on. */
  void unlinked(String member) {
    if (committee.contains(member)) {
      stop();
      finding =
          finding != null && finding.attempt() == version
              ? finding.butDisturbed()
              : Finding.disturbed(version);
    }
  }

  void stop() {
    if (stopper != null) {
      stopper.run();
      stopper = null;
    }
  }

  @Nullable Finding finding() {
    return finding;
  }

  private static String digest(Letter.Report report) {
    return Hashing.sha256().hashBytes(report.outcome()).toString();
  }
}
