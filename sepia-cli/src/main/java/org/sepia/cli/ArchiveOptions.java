package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.lookback.ArchiveLoader;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of the commands that load a member's old files for a job. */
@SuppressWarnings("NullAway.Init") // picocli sets the job
final class ArchiveOptions {
  @Parameters(
      index = "0",
      paramLabel = "JOB",
      description = "An approved job of the federation file.")
  String job;

  @Parameters(
      index = "1..*",
      paramLabel = "INPUT",
      description =
          "Files or folders whose records have times, or one pattern of file names such as nfcapd.%%Y%%m%%d%%H%%M (default: the data source's files, in the peer's file).")
  List<String> inputs = new ArrayList<>();

  @Mixin PeerOptions peer = new PeerOptions();

  @Option(
      names = "--at",
      paramLabel = "TIME",
      converter = InstantParser.class,
      description = "Count all of one INPUT in the window that holds this time.")
  @Nullable Instant at;

  @Option(
      names = "--whole",
      description = "The files hold all of the span, so a window without a record was quiet.")
  boolean whole;

  @Mixin KeyOptions keys = new KeyOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  /** The job in an edition, if the member has approved it. */
  JobTerms approved(PeerFile file, Edition edition) {
    JobTerms terms = ExplainCommand.find(edition, file.federation(), job);
    checkArgument(
        file.approves(terms),
        "Nothing is kept for a job that is not approved; read 'sepia explain %s', then run 'sepia approve %s'.",
        job,
        job);
    return terms;
  }

  ArchiveLoader.Loaded load(ArchiveLoader loader, PeerSetup setup, JobTerms terms)
      throws BadInputException {
    boolean named =
        inputs.isEmpty()
            || (inputs.size() == 1
                && inputs.get(0).contains("%")
                && Files.notExists(Path.of(inputs.get(0))));
    checkArgument(
        !whole || (at == null && !named),
        "--whole is for files that are sorted by their records' times.");
    if (at != null) {
      checkArgument(inputs.size() == 1, "--at is for one file or folder.");
      return loader.loadAt(at, Path.of(inputs.get(0)));
    }
    if (named) {
      return loader.loadEachWindow(
          setup.archive(terms.data(), Iterables.getOnlyElement(inputs, null)));
    }
    return loader.loadByTime(inputs.stream().map(Path::of).toList(), whole);
  }

  /** Applies the limit on what is kept, and warns of what the operator should know. */
  static void finish(ArchiveLoader.Loaded loaded, LookBack lookBack, Terminal terminal) {
    loaded.warnings().forEach(terminal::warn);
    lookBack.expire(Instant.now());
    lookBack.problem(Instant.now()).ifPresent(terminal::warn);
  }

  static List<List<String>> rows(ArchiveLoader.Loaded loaded) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("span", loaded.since() + " to " + loaded.until()));
    rows.add(List.of("loaded now", time(loaded.loadedSeconds())));
    rows.add(
        List.of(
            "still missing",
            time(loaded.missingSeconds())
                + (loaded.missingSeconds() == 0 ? "" : " (windows without a record)")));
    if (loaded.outside() > 0) {
      rows.add(List.of("outside the span", Text.count(loaded.outside(), "record")));
    }
    if (loaded.repeated() > 0) {
      rows.add(List.of("kept already", Text.count(loaded.repeated(), "record")));
    }
    return rows;
  }

  private static String time(long seconds) {
    return seconds == 0 ? "nothing" : Timing.spell(Duration.ofSeconds(seconds));
  }
}
