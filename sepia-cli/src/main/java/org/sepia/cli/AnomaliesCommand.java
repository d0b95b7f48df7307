package org.sepia.cli;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.AnomalyReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia anomalies}. */
@Command(
    name = "anomalies",
    description = "List what was unusual, and whether it was just us or everyone.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia anomalies",
      "  sepia anomalies --job volume --since 2026-01-31 --json",
      "  sepia anomalies --detector paper --training 2d"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class AnomaliesCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;
  @Mixin PeerOptions peer = new PeerOptions();

  @Option(names = "--job", paramLabel = "JOB", description = "Only this job.")
  @Nullable String job;

  @Mixin SpanOptions windows = new SpanOptions();

  @Mixin DetectorOptions detector = new DetectorOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    Detector chosen = detector.chosen();
    PeerFile file = peer.read();
    History history;
    try (InputJournal journal = SpanOptions.journal(file)) {
      history = journal.history().series(file.name());
    }
    boolean none = job == null ? history.jobs().isEmpty() : history.job(job).isEmpty();
    if (job != null && none) {
      SpanOptions.checkJob(file, job);
    }
    AnomalyReport report = AnomalyReport.of(history, job, chosen, windows.span(), windows.limit());
    sepia.terminal.print(
        json ? Json.line(report) : none ? "No window has ended yet.\n" : report.text());
    return null;
  }
}
