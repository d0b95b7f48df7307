package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.lookback.ArchiveLoader;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

/** {@code sepia backfill}. */
@Command(
    name = "backfill",
    description =
        "Load old files as the past that a job looks back over, so that it is complete from the first day.",
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  sepia backfill slow a/eve.json")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class BackfillCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;

  @Mixin ArchiveOptions archive = new ArchiveOptions();

  @Override
  public @Nullable Void call() throws BadInputException {
    PeerSetup setup = new PeerSetup(archive.peer.readToRun());
    PeerFile file = setup.file();
    Edition edition = EditionArchive.view(file).latest();
    JobTerms job = archive.approved(file, edition);
    checkArgument(
        !job.scope().isEachWindow(),
        "The job %s takes each window as it comes, and looks back over nothing; see 'sepia replay --help'.",
        job.name());
    try (LookBack lookBack = LookBack.of(file)) {
      ArchiveLoader.Loaded loaded =
          archive.load(
              ArchiveLoader.backfill(
                  lookBack,
                  edition,
                  job,
                  new DataSetup(file, job.data()),
                  archive.keys.table(false),
                  Instant.now()),
              setup,
              job);
      sepia.terminal.print(
          archive.json
              ? Json.line(loaded)
              : new TextTable(List.of(), ArchiveOptions.rows(loaded)).text(""));
      ArchiveOptions.finish(loaded, lookBack, sepia.terminal);
    }
    return null;
  }
}
