package org.sepia.inputpeer.internal.daemon.journal;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.report.OwnAudit;
import org.sepia.results.internal.store.Span;

/** Tells the report what the audit log has on a window, whatever the actions are. */
public record AuditAccounts(AuditLog log) implements OwnAudit {
  /** In an input peer's journal. */
  public static OwnAudit in(Database journal) {
    return new AuditAccounts(new AuditLog(journal));
  }

  @Override
  public List<Instant> alarms(Instant since) {
    return Lists.transform(log.alarms(since), AuditLog.Entry::window);
  }

  @Override
  public Optional<Account> of(StoredTerms job, Instant window) {
    List<AuditLog.Entry> entries =
        log.list(Span.of(window), Integer.MAX_VALUE).stream()
            .filter(
                entry ->
                    JobGroup.mayHold(
                        entry.data(), job.settings(), Duration.ofSeconds(job.windowSeconds())))
            .toList();
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Account(
                entries.stream().anyMatch(entry -> entry.submission() != null),
                entries.stream().map(this::tell).distinct().collect(Collectors.joining(" "))));
  }

  /** Of a submission, the detail is its contents, and what became of it matters more. */
  private String tell(AuditLog.Entry entry) {
    if (entry.submission() == null) {
      return entry.action() + ". " + entry.detail();
    }
    AuditLog.Answers answers = log.answers(entry.submission());
    StringBuilder text = new StringBuilder(entry.action());
    text.append(
        answers.receipts().isEmpty()
            ? ", with no receipt."
            : ", with receipts from " + String.join(", ", answers.receipts()) + ".");
    answers.refusals().forEach((peer, why) -> text.append(" Not taken by " + peer + ": " + why));
    return text.toString();
  }
}
