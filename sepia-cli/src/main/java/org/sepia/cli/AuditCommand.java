package org.sepia.cli;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.daemon.journal.AuditLog;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia audit}. */
@Command(
    name = "audit",
    description = "Show what this input peer submitted for each window, or why it did not.",
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  sepia audit --since 2026-01-01 --until 2026-02-01 --json")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class AuditCommand implements Callable<Void> {
  private record Line(
      String window,
      String data,
      int edition,
      String time,
      String action,
      @Nullable UUID submission,
      List<String> receipts,
      Map<String, String> refusals,
      String detail) {
    List<String> cells() {
      StringBuilder said = new StringBuilder(detail);
      refusals.forEach(
          (peer, why) -> said.append(" Not taken by ").append(peer).append(": ").append(why));
      return List.of(
          window,
          data,
          action,
          receipts.isEmpty() ? "-" : String.join(", ", receipts),
          said.toString());
    }
  }

  @ParentCommand Sepia sepia;
  @Mixin PeerOptions peer = new PeerOptions();
  @Mixin SpanOptions windows = new SpanOptions();

  @Option(
      names = "--held-by",
      paramLabel = "NAME",
      description =
          "Only, and by default all, the submissions of which this privacy peer may have held a share.")
  @Nullable String heldBy;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    List<Line> lines;
    try (InputJournal journal = SpanOptions.journal(peer.read())) {
      AuditLog log = journal.audit();
      lines = entries(log).stream().map(entry -> line(log, entry)).toList();
    }
    if (json) {
      sepia.terminal.print(Json.line(Map.of("entries", lines)));
    } else if (lines.isEmpty()) {
      sepia.terminal.print("No such window is in the audit log.\n");
    } else {
      sepia.terminal.print(
          new TextTable(
                  List.of("window", "data", "action", "receipts", "detail"),
                  lines.stream().map(Line::cells).toList())
              .text(""));
    }
    return null;
  }

  /** A receipt proves nothing either way: a cheat need not send one, and a repair needs none. */
  private List<AuditLog.Entry> entries(AuditLog log) throws BadInputException {
    String holder = heldBy;
    if (holder == null) {
      return log.list(windows.span(), windows.limit());
    }
    Editions editions = EditionArchive.view(peer.read());
    DistrustCommand.checkPrivacyPeer(editions, holder);
    Map<Integer, Edition> byNumber = Maps.uniqueIndex(editions.all(), Edition::number);
    List<AuditLog.Entry> held = new ArrayList<>();
    for (AuditLog.Entry entry : log.list(windows.span(), Integer.MAX_VALUE)) {
      Edition edition = byNumber.get(entry.edition());
      UUID id = entry.submission();
      if (id != null
          && (edition == null
              || (edition.privacyPeers().contains(holder)
                  && !SubmissionId.withheldFrom(id, edition).contains(holder)))) {
        held.add(entry);
      }
    }
    return held.subList(
        windows.last == null ? 0 : Math.max(0, held.size() - windows.limit()), held.size());
  }

  private static Line line(AuditLog log, AuditLog.Entry entry) {
    UUID id = entry.submission();
    AuditLog.Answers answers = id == null ? AuditLog.Answers.NONE : log.answers(id);
    return new Line(
        entry.window().toString(),
        entry.data(),
        entry.edition(),
        entry.time().toString(),
        entry.action(),
        id,
        answers.receipts(),
        answers.refusals(),
        entry.detail());
  }
}
