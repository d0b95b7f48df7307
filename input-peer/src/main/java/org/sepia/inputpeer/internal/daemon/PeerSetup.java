package org.sepia.inputpeer.internal.daemon;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.AddressRange;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.LiveFeed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.feed.SummaryFeed;
import org.sepia.inputpeer.internal.lookback.ArchiveLoader;
import org.sepia.protocol.Input;
import org.sepia.results.internal.outputs.Output;
import org.sepia.results.internal.outputs.Outputs;

/** What an input peer's own file means: its prefixes, its approvals and where its data lies. */
public final class PeerSetup {
  private final PeerFile file;
  private final List<Output> outputs;
  private final Map<String, DataSetup> tables = new TreeMap<>();
  private final Map<String, FilePattern> patterns = new TreeMap<>();

  /** Throws a {@link ConfigException} that names the line, if a setting is wrong. */
  public PeerSetup(PeerFile file) {
    this.file = file;
    outputs = Outputs.of(file);
    file.table().list("own-prefixes", Prefix::parse);
    file.table().list("never-share", AddressRange::prefixesOf);
    for (String data : file.sources().keySet()) {
      DataSetup setup = new DataSetup(file, data);
      tables.put(data, setup);
      ConfigTable table = setup.table();
      if (table.has("files")) {
        patterns.put(
            data,
            new FilePattern(
                table.place("files"),
                requireNonNull(file.path().toAbsolutePath().getParent()),
                table.text("files"),
                table.zone()));
      }
    }
  }

  public PeerFile file() {
    return file;
  }

  List<Output> outputs() {
    return outputs;
  }

  /** Refuses a peer that is no input peer, and settings that do not go with its editions. */
  void check(Editions editions) {
    if (editions.all().stream().noneMatch(edition -> edition.inputPeers().contains(file.name()))) {
      throw new ConfigException(
          file.place("name"),
          file.name() + " is no input peer of " + editions.latest(),
          "have its card added with 'sepia federation add', or name an input peer's file with --config");
    }
    Outputs.check(file, editions);
    tables.values().forEach(table -> table.check(editions));
    patterns.values().forEach(pattern -> pattern.checkTells(editions.latest().timing().window()));
  }

  Optional<FilePattern> pattern(String data) {
    return Optional.ofNullable(patterns.get(data));
  }

  boolean hasFeed(String data) {
    DataSetup setup = tables.get(data);
    return setup != null
        && (patterns.containsKey(data)
            || setup.table().has("summaries")
            || !setup.sources().isEmpty());
  }

  /** Starts the feed of each data source that has one. */
  Map<String, Feed> feeds(NodeEnvironment environment) {
    Map<String, Feed> feeds = new TreeMap<>();
    tables.forEach(
        (data, setup) -> {
          if (patterns.containsKey(data)) {
            // Read afresh, so that a prefix added to the never-share list holds from the next
            // window.
            feeds.put(
                data,
                batch -> Optional.of(new PeerSetup(PeerFile.read(file.path())).read(batch, null)));
          } else if (setup.table().has("summaries")) {
            feeds.put(data, new SummaryFeed(setup, environment.clock()));
          } else if (!setup.sources().isEmpty()) {
            feeds.put(
                data,
                LiveFeed.start(setup, environment.editions(), environment.clock(), file.state()));
          }
        });
    return feeds;
  }

  /**
   * Reads a batch's inputs from a file or a folder, or with null from where the peer's file says.
   */
  public Reading read(Batch batch, @Nullable Path input) throws BadInputException {
    return read(batch, input, TableOptions.DEFAULT, false);
  }

  /**
   * The same with other columns, if any are given.
   *
   * @param undecided whether it is read for the jobs that the member has yet to decide on, too
   */
  public Reading read(Batch batch, @Nullable Path input, TableOptions columns, boolean undecided)
      throws BadInputException {
    DataSetup setup = new DataSetup(file, batch.data());
    List<JobTerms> jobs = undecided ? setup.undeclined(batch) : setup.jobs(batch);
    if (batch.kind() != JobGroup.Kind.WINDOW) {
      jobs = jobs.stream().map(JobTerms::inOnePiece).toList();
    }
    return setup.read(setup.totals(jobs, columns), input == null ? find(batch) : input);
  }

  /**
   * Finds old windows' files: by a pattern like that of {@code files}, or with null by that one.
   */
  public ArchiveLoader.FileOfWindow archive(String data, @Nullable String pattern)
      throws BadInputException {
    FilePattern names =
        pattern == null
            ? patterns.get(data)
            : new FilePattern("The pattern", Path.of(""), pattern, file.source(data).zone());
    if (names == null) {
      throw new BadInputException(
          file.path().toString(),
          "there is no [data." + data + "] with files",
          "give the old files, or a pattern of their names");
    }
    return names::find;
  }

  private Path find(Batch batch) throws BadInputException {
    if (batch.kind() != JobGroup.Kind.WINDOW) {
      throw new BadInputException(
          "Option --job",
          "it hands in a whole period, and the peer's file names only windows",
          "give the period's file");
    }
    FilePattern pattern = patterns.get(batch.data());
    if (pattern == null && hasFeed(batch.data())) {
      throw new BadInputException(
          file.path().toString(),
          "only the daemon reads the feed in [data." + batch.data() + "]",
          "give 'sepia submit' a file of such data");
    }
    if (pattern == null) {
      throw new BadInputException(
          file.path().toString(),
          "there is no [data." + batch.data() + "] with files",
          "add it, or give 'sepia submit' the file");
    }
    return pattern.find(batch);
  }

  /** Takes a plain vector or table as the input of all of a batch's jobs. */
  public Reading take(Batch batch, Input input) {
    return new DataSetup(file, batch.data()).take(batch, input);
  }
}
