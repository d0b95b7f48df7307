package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timetable;
import org.sepia.inputpeer.internal.daemon.Consent;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.lookback.ArchiveLoader;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia replay}. */
@Command(
    name = "replay",
    description =
        "Load archived files for a job's replay of a past span. The input peer shares them in order, from the job's replay-at on.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {"  sepia replay old a.nfcapd", "  sepia replay old --progress"})
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class ReplayCommand implements Callable<Void> {
  private record Facts(
      @JsonUnwrapped ArchiveLoader.Loaded loaded,
      String begins,
      String ends,
      long periods,
      long results,
      long failures) {}

  @ParentCommand Sepia sepia;

  @Mixin ArchiveOptions archive = new ArchiveOptions();

  @Option(
      names = "--accept-overlap",
      description = "Take part although this member has shared some of the span before.")
  boolean acceptOverlap;

  @Option(names = "--progress", description = "Load nothing, and show how far the replay has come.")
  boolean progress;

  @Override
  public @Nullable Void call() throws BadInputException {
    PeerSetup setup = new PeerSetup(archive.peer.readToRun());
    PeerFile file = setup.file();
    Editions editions = EditionArchive.view(file);
    Edition edition = editions.latest();
    JobTerms job = archive.approved(file, edition);
    JobGroup replay =
        edition.groups().stream()
            .filter(group -> group.kind() == JobGroup.Kind.REPLAY && group.jobs().contains(job))
            .findAny()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The job "
                            + job.name()
                            + " has no replay; an edition must give it replay-from, replay-until and replay-at."));
    Timetable turns = replay.timetable();
    try (InputJournal journal = InputJournal.open(file.state());
        LookBack lookBack = LookBack.of(file)) {
      ArchiveLoader loader =
          ArchiveLoader.replay(
              lookBack,
              edition,
              replay,
              job,
              new DataSetup(file, job.data()),
              archive.keys.table(false));
      if (!progress) {
        Batch first = new Batch(edition, replay.name(), turns.from());
        checkInTime(first);
        checkOverlap(
            loader,
            Consent.sharedBefore(
                first, Range.closedOpen(turns.from(), turns.until()), true, journal, editions));
      }
      ArchiveLoader.Loaded loaded = progress ? loader.result() : archive.load(loader, setup, job);
      List<ResultStore.Entry> ended =
          journal
              .results()
              .list(job.name(), new Span(turns.from(), turns.until()), Integer.MAX_VALUE);
      long results = ended.stream().filter(entry -> entry.reason() == null).count();
      print(
          new Facts(
              loaded,
              turns.at().toString(),
              turns.lastDue().toString(),
              Duration.between(turns.from(), turns.until()).dividedBy(turns.every()),
              results,
              ended.size() - results));
      ArchiveOptions.finish(loaded, lookBack, sepia.terminal);
    }
    return null;
  }

  private void checkInTime(Batch first) {
    Instant last = first.terms().timetable().lastDue();
    checkArgument(
        Instant.now().isBefore(last),
        "The replay ended at %s. Another needs an edition with a new replay-at.",
        last);
    if (Instant.now().isAfter(first.due())) {
      sepia.terminal.warn(
          "The replay has begun. This member joins it with the periods whose turn is yet to come.");
    }
  }

  private void checkOverlap(ArchiveLoader loader, List<BatchId> shared) {
    if (acceptOverlap) {
      loader.acceptOverlap();
    }
    checkArgument(
        shared.isEmpty() || loader.isOverlapAccepted(),
        "This member has made %s that cover some of this span. If the replay has another roster, the difference between its results and those can show this member's data or another's, in the clear. Give --accept-overlap to take part all the same.",
        Text.count(shared.size(), "submission"));
  }

  private void print(Facts facts) {
    List<List<String>> rows = ArchiveOptions.rows(facts.loaded());
    rows.add(List.of("runs", facts.begins() + " to " + facts.ends() + ", in sepia input-peer"));
    rows.add(
        List.of(
            "periods",
            "%s: %s with a result, %s without"
                .formatted(
                    Text.number(facts.periods()),
                    Text.number(facts.results()),
                    Text.number(facts.failures()))));
    sepia.terminal.print(archive.json ? Json.line(facts) : new TextTable(List.of(), rows).text(""));
  }
}
