package org.sepia.inputpeer.internal.daemon;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.inputpeer.internal.daemon.journal.AuditLog;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.store.ResultStore;

/**
 * How far a submitted batch has come, as the journal has it.
 *
 * @param entries the conclusions so far
 */
public record Delivery(
    Batch batch, AuditLog.Answers answers, boolean ended, List<ResultStore.Entry> entries) {
  /** For a batch that has a submission. */
  public static Delivery of(InputJournal journal, Batch batch) {
    InputJournal.Part part = journal.part(batch).orElseThrow();
    return new Delivery(
        batch,
        journal.audit().answers(requireNonNull(part.submission())),
        part.ended(),
        batch.jobs().stream()
            .flatMap(job -> journal.results().find(job.name(), batch.start()).stream())
            .toList());
  }

  public boolean hasQuorum() {
    return answers.receipts().size() >= batch.edition().quorum();
  }

  /** Whether every privacy peer has answered for good. */
  public boolean isAnswered() {
    return silent().isEmpty();
  }

  private List<String> silent() {
    return batch.edition().privacyPeers().stream()
        .filter(peer -> !answers.receipts().contains(peer) && !answers.refusals().containsKey(peer))
        .toList();
  }

  /** What is lacking, if anything: of the receipts, and if they are wanted, of the results. */
  public Optional<String> shortfall(String self, boolean results) {
    // A result may overtake the receipts.
    boolean taken =
        hasQuorum()
            || entries.stream()
                .anyMatch(entry -> entry.reason() == null && !entry.missing().contains(self));
    if (!taken && (ended || isAnswered())) {
      return Optional.of(
          "Too few privacy peers took the submission in time for it to count; 'sepia results' shows how the window ended.");
    }
    if (!taken) {
      return Optional.of(
          "There is no receipt from %s; see 'sepia doctor'. The shares are kept until %s, and the input peer or the same command will send them again."
              .formatted(String.join(", ", silent()), batch.expiry()));
    }
    if (results && !ended) {
      return Optional.of("The window has not ended yet; give the same command to wait on.");
    }
    if (results && entries.size() < batch.terms().jobs().size()) {
      return Optional.of("The window has no result. It had ended before this peer first ran.");
    }
    return entries.stream()
        .filter(entry -> results && entry.reason() != null)
        .map(entry -> "The job " + entry.job() + " has no result: " + entry.reason())
        .findFirst();
  }
}
