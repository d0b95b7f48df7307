package org.sepia.inputpeer.internal.daemon.journal;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.config.Values;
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
            .filter(entry -> concerns(entry.data(), job))
            .toList();
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Account(
                entries.stream().anyMatch(entry -> entry.submission() != null),
                entries.stream().map(this::tell).distinct().collect(Collectors.joining(" "))));
  }

  /** An entry names a {@link JobGroup}, whose edition may be gone, so this goes by that name. */
  private static boolean concerns(String group, StoredTerms job) {
    Map<String, String> terms = job.settings();
    String data = terms.getOrDefault("data", "");
    String every = Values.spell(Duration.ofSeconds(job.windowSeconds()));
    String over = terms.getOrDefault("over", every);
    String own =
        Pattern.quote(data + "@" + every + (over.equals(every) ? "" : "-over-" + over))
            + (terms.containsKey("without") ? "-roster-\\w+" : "");
    boolean eachWindow = Stream.of("every", "over", "without").noneMatch(terms::containsKey);
    return (eachWindow ? group.equals(data) : group.matches(own))
        || group.matches(own + "-replay-\\w+");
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
