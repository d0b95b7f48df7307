package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.store.Span;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose windows from an input peer's journal. */
final class SpanOptions {
  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = InstantParser.class,
      description = "Only the window that starts then: 2026-01-31T12:05Z, or Unix seconds.")
  @Nullable Instant window;

  @Mixin TimeRangeOptions range = new TimeRangeOptions();

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "Only the last N entries (default: 20, or all if a time is given).")
  @Nullable Integer last;

  Span span() {
    Span span = range.span();
    checkArgument(
        window == null || span.equals(Span.ALWAYS),
        "Give either --window, or --since and --until.");
    return window == null ? span : Span.of(window);
  }

  int limit() throws BadInputException {
    OptionRange.check("--last", last, 1, Integer.MAX_VALUE);
    return last != null ? last : span().equals(Span.ALWAYS) ? 20 : Integer.MAX_VALUE;
  }

  /** The peer's journal, which reading must not bring into being. */
  static InputJournal journal(PeerFile peer) throws BadInputException {
    if (peer.role() != Role.INPUT_PEER) {
      throw new BadInputException(
          peer.place("role"),
          peer.name() + " is a privacy peer, and only input peers get results",
          "name an input peer's file with --config");
    }
    if (Files.notExists(InputJournal.file(peer.state()))) {
      throw new BadInputException(
          peer.state().toString(),
          "no input peer has run on this state folder",
          "start 'sepia input-peer', or use 'sepia submit'");
    }
    return InputJournal.open(peer.state());
  }

  /** Refuses a job that no edition has. One that merely has no windows yet is no mistake. */
  static void checkJob(PeerFile peer, String job) {
    List<String> jobs =
        EditionArchive.view(peer).all().stream()
            .flatMap(edition -> edition.jobs().stream())
            .map(JobTerms::name)
            .distinct()
            .toList();
    checkArgument(
        jobs.contains(job),
        "There is no job %s; name one of %s.",
        BadInputException.quote(job),
        String.join(", ", jobs));
  }
}
