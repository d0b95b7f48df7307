package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.sightings.SightingReport;
import org.sepia.results.internal.sightings.SightingStore;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia sightings}. */
@Command(
    name = "sightings",
    description = "Search the keys that jobs have revealed: when, how often and how widely.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia sightings",
      "  sepia sightings 203.0.113.0/24",
      "  sepia sightings example.org --since 2026-01-31 --json"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class SightingsCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;

  @Parameters(
      arity = "0..1",
      paramLabel = "KEY",
      description =
          "Only this key. An address or prefix finds all that overlaps it, and a domain all that is in or below it.")
  @Nullable String key;

  @Mixin PeerOptions peer = new PeerOptions();

  @Option(names = "--job", paramLabel = "JOB", description = "Only this job.")
  @Nullable String job;

  @Mixin SpanOptions windows = new SpanOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    PeerFile file = peer.read();
    int limit = windows.limit();
    try (InputJournal journal = SpanOptions.journal(file)) {
      if (job != null && !journal.history().jobs().contains(job)) {
        SpanOptions.checkJob(file, job);
      }
      SightingStore store = journal.sightings();
      List<Sighting> found = store.search(key, job, windows.span(), IntMath.saturatedAdd(limit, 1));
      if (found.isEmpty() && key != null) {
        checkOneKey(key);
      }
      SightingReport report =
          SightingReport.of(found, limit, store, journal.results(), Instant.now());
      sepia.terminal.print(json ? Json.line(report) : report.text());
    }
    return null;
  }

  /** A mistyped prefix is text, and that no such text was seen would pass for an answer. */
  static void checkOneKey(String key) {
    Indicator.Kind kind = Indicator.of(key).kind();
    checkArgument(
        kind != Indicator.Kind.RANGE
            && !(kind == Indicator.Kind.TEXT
                && key.matches(
                    "\\s*|\\s*\\d+\\.[\\d./*\\s]*|[\\p{XDigit}:]*::[\\p{XDigit}:/\\s]*")),
        "%s is neither an address nor a prefix; write it like 192.0.2.0/24 or 2001:db8::/32.",
        BadInputException.quote(key));
  }
}
