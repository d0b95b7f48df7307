package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.DryRun;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.inputpeer.internal.daemon.BatchDelivery;
import org.sepia.inputpeer.internal.daemon.Delivery;
import org.sepia.inputpeer.internal.daemon.ManualSubmission;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.AuditLog;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.text.StoredResults;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia submit}. */
@Command(
    name = "submit",
    description = "Submit one window from a file, whether or not the input peer is running.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia submit --dry-run nfcapd.202601311205",
      "  sepia submit --window 2026-01-31T12:05Z --wait counts.csv",
      "  nfcapd -w /var/flows \\",
      "    -x 'sepia submit -c /var/lib/sepia-input-peer --window %%u %%d/%%f'"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class SubmitCommand implements Callable<Integer> {
  private record Document(
      String window,
      String data,
      boolean repeated,
      List<String> receipts,
      Map<String, String> refusals,
      @Nullable List<JsonNode> results) {}

  @ParentCommand Sepia sepia;
  @Mixin PeerOptions peer = new PeerOptions();

  @Parameters(
      paramLabel = "INPUT",
      arity = "0..1",
      description =
          "A file, a folder of files to add up, or - for standard input (default: as the peer's file says).")
  @Nullable Path input;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = InstantParser.class,
      description =
          "The window's start: 2026-01-31T12:05Z, or Unix seconds (default: the last that has ended).")
  @Nullable Instant window;

  @Option(
      names = "--data",
      paramLabel = "NAME",
      description = "Which data source this is, if the federation has several.")
  @Nullable String data;

  @Option(
      names = "--job",
      paramLabel = "JOB",
      description = "Hand in a whole period of this job, whose start --window gives.")
  @Nullable String job;

  @Mixin KeyOptions keys = new KeyOptions();

  @Option(names = "--dry-run", description = "Show what would be shared, and send nothing.")
  boolean dryRun;

  @Option(names = "--wait", description = "Wait for the results, and show them.")
  boolean wait;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description =
          "Wait no longer than this, such as 30s (default: until the deadline and at least 10s, or with --wait until the shares expire).")
  @Nullable String timeout;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  private final Clock clock = Clock.systemUTC();

  @Override
  public Integer call() throws BadInputException {
    Duration patience = timeout == null ? null : Values.duration("Option --timeout", timeout);
    PeerSetup setup = new PeerSetup(dryRun ? peer.read() : peer.readToRun());
    PeerFile file = setup.file();
    Editions editions = EditionArchive.view(file);
    checkArgument(job == null || data == null, "Give either --data or --job.");
    Batch batch =
        job != null
            ? ManualSubmission.period(editions, file.name(), job, window, clock.instant())
            : dryRun
                ? ManualSubmission.rehearsal(editions, file.name(), data, window, clock.instant())
                : ManualSubmission.batch(editions, file.name(), data, window, clock.instant());
    if (dryRun) {
      DryRun run = DryRun.of(batch, read(setup, batch));
      ManualSubmission.objection(batch, file, clock.instant()).ifPresent(sepia.terminal::warn);
      sepia.terminal.print(json ? run.json() : run.text());
      return 0;
    }
    try (InputJournal journal = InputJournal.open(file.state())) {
      journal.expire(clock.instant());
      if (!ManualSubmission.isShared(batch, file) && !journal.isSubmitted(batch)) {
        return keep(setup, journal, batch);
      }
      boolean repeated =
          journal.isSubmitted(batch)
              || !ManualSubmission.submit(
                  journal, file, batch, read(setup, batch), clock.instant());
      Optional<String> lateness = ManualSubmission.lateness(batch, clock.instant());
      Delivery delivery = new BatchDelivery(setup, journal, clock).deliver(batch, wait, patience);
      return report(file.name(), delivery, journal.results(), repeated, lateness);
    }
  }

  /** For a window that no approved job is computed over by itself. */
  private int keep(PeerSetup setup, InputJournal journal, Batch batch) throws BadInputException {
    Optional<String> objection = ManualSubmission.objection(batch, setup.file(), clock.instant());
    checkArgument(objection.isEmpty(), "%s", objection.orElse(""));
    boolean repeated = ManualSubmission.unkept(setup.file(), batch).isEmpty();
    if (!repeated) {
      ManualSubmission.submit(journal, setup.file(), batch, read(setup, batch), clock.instant());
    }
    sepia.terminal.print(
        json
            ? Json.line(
                new Document(
                    batch.start().toString(),
                    batch.data(),
                    repeated,
                    List.of(),
                    Map.of(),
                    wait ? List.of() : null))
            : "The %s %s. 'sepia input-peer' shares it when a job is due.\n"
                .formatted(batch, repeated ? "was kept before, and stays as it was" : "is kept"));
    return 0;
  }

  private Reading read(PeerSetup setup, Batch batch) throws BadInputException {
    Reading reading = setup.read(batch, input, keys.table(false), dryRun);
    reading.warnings().forEach(sepia.terminal::warn);
    return reading;
  }

  private int report(
      String self,
      Delivery delivery,
      ResultStore store,
      boolean repeated,
      Optional<String> lateness) {
    Batch batch = delivery.batch();
    AuditLog.Answers answers = delivery.answers();
    if (json) {
      List<JsonNode> results =
          wait ? delivery.entries().stream().map(store::document).map(Json::parse).toList() : null;
      sepia.terminal.print(
          Json.line(
              new Document(
                  batch.start().toString(),
                  batch.data(),
                  repeated,
                  answers.receipts(),
                  answers.refusals(),
                  results)));
    } else {
      sepia.terminal.print(
          "The %s %s; receipts: %s.\n%s"
              .formatted(
                  batch,
                  repeated ? "was submitted before, and stays as it was" : "is submitted",
                  answers.receipts().isEmpty() ? "none" : String.join(", ", answers.receipts()),
                  wait ? StoredResults.inFull(store, delivery.entries()) : ""));
    }
    answers
        .refusals()
        .forEach((name, why) -> sepia.terminal.warn(name + " did not take it: " + why));
    Optional<String> shortfall = delivery.shortfall(self, wait);
    shortfall.ifPresent(sepia.terminal::error);
    if (shortfall.isPresent() && !repeated && !delivery.hasQuorum()) {
      lateness.ifPresent(sepia.terminal::warn);
    }
    return shortfall.isPresent() ? 1 : 0;
  }
}
