package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.inputpeer.internal.daemon.journal.AuditAccounts;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.report.Report;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia report}. */
@Command(
    name = "report",
    description = "Write one web page that compares our traffic with everyone's.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia report",
      "  sepia report --since 2026-01-01 --until 2026-02-01 --out january.html"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class ReportCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;
  @Mixin PeerOptions peer = new PeerOptions();

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      description = "The page to write or replace (default: report.html).")
  Path out = Path.of("report.html");

  @Mixin TimeRangeOptions range = new TimeRangeOptions();

  @Mixin DetectorOptions detector = new DetectorOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  record Printed(String report, List<String> summary) {}

  @Override
  public @Nullable Void call() throws BadInputException {
    Span span = range.span();
    Detector chosen = detector.chosen();
    Path page = destination(out);
    PeerFile file = peer.read();
    Report.Written written;
    try (InputJournal journal = SpanOptions.journal(file)) {
      History history = journal.history().load(file.name(), new Span(Instant.MIN, span.until()));
      Instant now = Instant.now();
      Report report =
          new Report(history, chosen)
              .within(span)
              .auditedBy(new AuditAccounts(journal.audit()))
              .madeAt(now);
      try {
        Editions editions = EditionArchive.view(file);
        Instant last = span.until().isBefore(now) ? span.until().minusSeconds(1) : now;
        report.explaining(editions.atOrLatest(last), file);
      } catch (ConfigException e) {
        sepia.terminal.warn(e.getMessage() + " The page does not say what each job reveals.");
      }
      written = report.write();
    }
    PrivateFiles.write(page, written.html().getBytes(UTF_8));
    if (json) {
      sepia.terminal.print(Json.line(new Printed(page.toString(), written.summary())));
    } else {
      written
          .summary()
          .forEach(line -> sepia.terminal.print(BadInputException.escape(line) + "\n"));
      sepia.terminal.print("\nThe report: " + BadInputException.escape(page.toString()) + "\n");
    }
    return null;
  }

  /** The file is replaced without asking, so a slip must not name a key or the journal. */
  static Path destination(Path out) throws BadInputException {
    Path page = out.toAbsolutePath();
    if (!page.toString().matches("(?is).*\\.html?") || Files.isDirectory(page)) {
      throw new BadInputException(
          out.toString(), "this is no name for a web page", "give --out a file that ends in .html");
    }
    if (!Files.isDirectory(requireNonNull(page.getParent()))) {
      throw new BadInputException(
          out.toString(), "its folder does not exist", "make the folder, or give another --out");
    }
    return page;
  }
}
