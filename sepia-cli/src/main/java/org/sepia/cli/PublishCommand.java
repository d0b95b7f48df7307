package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.files.internal.AtomicFiles;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.publish.PublicFigures;
import org.sepia.results.internal.publish.PublicPage;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia publish}. */
@Command(
    name = "publish",
    description =
        "Write the noisy results of TLP:CLEAR jobs as CSV, JSON and a page for outsiders.",
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  sepia publish --out public --since 2026-01-01")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class PublishCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;

  @Mixin PeerOptions peer = new PeerOptions();

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FOLDER",
      description = "Where to write index.html, figures.csv and figures.json (default: public).")
  Path out = Path.of("public");

  @Option(names = "--job", paramLabel = "JOB", description = "Only this job. Repeatable.")
  List<String> jobs = new ArrayList<>();

  @Mixin TimeRangeOptions range = new TimeRangeOptions();

  @Override
  public @Nullable Void call() throws BadInputException {
    Span span = range.span();
    PeerFile file = peer.read();
    Editions editions = EditionArchive.view(file);
    SortedSet<String> chosen = choose(file, editions);
    PublicFigures figures;
    try (InputJournal journal = SpanOptions.journal(file)) {
      figures = PublicFigures.of(editions.latest().name(), journal, chosen, span);
    }
    write("figures.csv", figures.csv());
    write("figures.json", Json.line(figures));
    write("index.html", PublicPage.of(figures));
    sepia.terminal.print(
        "Wrote %s from %s of %s to %s.\n"
            .formatted(
                Text.count(
                    figures.results().stream().mapToLong(result -> result.cells().size()).sum(),
                    "value"),
                Text.count(figures.results().size(), "result"),
                String.join(", ", chosen),
                BadInputException.escape(out.toString())));
    return null;
  }

  private SortedSet<String> choose(PeerFile file, Editions editions) {
    SortedSet<String> allowed = new TreeSet<>();
    editions.all().stream()
        .flatMap(edition -> edition.jobs().stream())
        .filter(job -> PublicFigures.allows(job.terms()))
        .forEach(job -> allowed.add(job.name()));
    String needed = "that takes an epsilon and tlp = \"clear\" among its terms";
    for (String job : jobs) {
      SpanOptions.checkJob(file, job);
      checkArgument(allowed.contains(job), "The job %s may not be published; %s.", job, needed);
    }
    checkArgument(!allowed.isEmpty(), "No job may be published; %s.", needed);
    return jobs.isEmpty() ? allowed : new TreeSet<>(jobs);
  }

  private void write(String name, String content) {
    try {
      AtomicFiles.replace(Files.createDirectories(out).resolve(name), content.getBytes(UTF_8));
    } catch (IOException e) {
      throw new StorageException(out.resolve(name), e);
    }
  }
}
