package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.AnswerReport;
import org.sepia.cli.internal.output.Progress;
import org.sepia.federation.internal.config.Values;
import org.sepia.inputpeer.internal.daemon.Asker;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia ask}. */
@Command(
    name = "ask",
    description =
        "Ask how many other members have seen each of some keys. Nobody else learns the keys or the answer.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia ask --job seen indicators.txt",
      "  sepia ask --job seen --csv --asked 2026-01-31T12:05:17Z"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class AskCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;

  @Mixin PeerOptions peer = new PeerOptions();

  @Parameters(
      paramLabel = "INPUT",
      arity = "0..1",
      description =
          "A list or a table of keys, or - for standard input (default: show the last answer again).")
  @Nullable Path input;

  @Option(
      names = "--job",
      paramLabel = "JOB",
      description = "The job to ask, if several answer questions.")
  @Nullable String job;

  @Mixin KeyOptions keys = new KeyOptions();

  @Option(
      names = "--asked",
      paramLabel = "TIME",
      converter = InstantParser.class,
      description = "Ask nothing, but show the answer to the last question up to then.")
  @Nullable Instant asked;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Wait no longer than this, such as 30s (default: 5m past the deadline).")
  @Nullable String timeout;

  @Option(names = "--csv", description = "Print a row for each key that was seen.")
  boolean csv;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    checkArgument(!(csv && json), "Give either --csv or --json.");
    checkArgument(input == null || asked == null, "Give either INPUT or --asked.");
    Duration patience = timeout == null ? null : Values.duration("Option --timeout", timeout);
    Asker asker = new Asker(new PeerSetup(peer.readToRun()), job, Clock.systemUTC());
    AnswerReport report;
    try (Progress progress = new Progress(sepia.terminal)) {
      if (input == null) {
        report =
            new AnswerReport(
                asker.earlier(Objects.requireNonNullElse(asked, Instant.MAX), patience));
      } else {
        Reading question = asker.read(input, keys.table(false));
        question.warnings().forEach(sepia.terminal::warn);
        progress.show(() -> "Waiting for the answer");
        report = new AnswerReport(asker.ask(question, patience));
      }
    }
    sepia.terminal.print(json ? Json.line(report.document()) : csv ? report.csv() : report.text());
    report.warnings().forEach(sepia.terminal::warn);
    return null;
  }
}
