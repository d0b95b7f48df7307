package org.sepia.inputpeer.internal.feed;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.classify.ModelFile;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.flow.AsTable;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.AddressRange;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.origin.AsFiles;
import org.sepia.capture.internal.plain.KeyPattern;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.summary.KeyBudget;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.protocol.Input;

/** What a peer's file says of one data source, which need not have a table there. */
public final class DataSetup {
  private static final List<String> ANYWHERE =
      List.of(
          "other-members",
          "as-numbers",
          "trust-store",
          "models",
          "silent",
          "time-zone",
          "key-column",
          "weight-column",
          "pattern");

  private record Version(Path file, FileTime written, long size) {}

  /** The settings are read for every window, and a table of AS numbers takes seconds. */
  private static final Cache<Version, AsTable> AS_TABLES =
      CacheBuilder.newBuilder().maximumSize(4).concurrencyLevel(1).build();

  private final PeerFile file;
  private final ConfigTable table;
  private final List<Prefix> ownPrefixes;
  private final List<Prefix> neverShare;
  private final List<Prefix> otherMembers;
  private final Optional<Path> asNumbers;
  private final List<FlowSource> sources;
  private final WindowRules rules;
  private final TableOptions tableOptions;
  private final @Nullable ExportOptions exports;

  /** Opens nothing. Throws a {@link ConfigException} that names the line, if a setting is wrong. */
  public DataSetup(PeerFile file, String data) {
    this.file = file;
    table = file.source(data);
    checkKeys();
    ownPrefixes = file.table().list("own-prefixes", Prefix::parse);
    neverShare = neverShare(file);
    otherMembers = table.list("other-members", Prefix::parse);
    if (!otherMembers.isEmpty() && ownPrefixes.isEmpty()) {
      throw table.error(
          "other-members",
          "this needs the member's own prefixes too",
          "add own-prefixes at the top");
    }
    asNumbers = table.path("as-numbers");
    rules = WindowRules.of(table);
    tableOptions = tableOptions(table);
    exports = ExportSources.inFiles(table);
    sources = Sources.of(table, ownPrefixes);
    if (sources.stream().map(FlowSource::name).distinct().count() < sources.size()) {
      throw table.error("", "a source is named twice, and would count twice", "name it once");
    }
    if (table.has("summaries")
        && (parts().isEmpty() || Set.copyOf(parts()).size() < parts().size())) {
      throw table.error(
          "parts", "the parts must be listed, each once", "write parts = [\"east\", \"west\"]");
    }
  }

  public static List<Prefix> neverShare(PeerFile file) {
    return file.table().list("never-share", AddressRange::prefixesOf).stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Where the source's files and logs have their keys. */
  static TableOptions tableOptions(ConfigTable table) {
    TableOptions columns =
        new TableOptions(false, column(table, "key-column"), column(table, "weight-column"));
    if (!table.has("pattern")) {
      return columns;
    }
    if (columns.namesColumns()) {
      throw table.error(
          "pattern", "pattern does not go with a column", "name its groups key and weight");
    }
    try {
      return new TableOptions(
          false, null, null, KeyPattern.compile("Pattern", table.text("pattern")));
    } catch (BadInputException e) {
      throw table.error("pattern", "it cannot be used (" + e.getMessage() + ")", "correct it");
    }
  }

  private static @Nullable String column(ConfigTable table, String key) {
    return table.has(key) ? table.text(key) : null;
  }

  private void checkKeys() {
    Map<String, List<String>> options = new LinkedHashMap<>();
    options.put("files", ExportSources.FILE_KEYS);
    options.put("summaries", List.of("parts", "partial"));
    for (Sources.Kind kind : Sources.KINDS) {
      options.put(
          kind.key(), Stream.concat(kind.options().stream(), WindowRules.KEYS.stream()).toList());
    }
    List<String> chosen = options.keySet().stream().filter(table::has).toList();
    if (chosen.size() > 1
        && (table.has("files") || table.has("summaries") || table.has(ScanSources.KEY))) {
      throw table.error(
          chosen.get(1), chosen.get(1) + " does not go with " + chosen.get(0), "keep one of them");
    }
    Set<String> known = new LinkedHashSet<>(chosen.isEmpty() ? options.keySet() : chosen);
    chosen.forEach(key -> known.addAll(options.getOrDefault(key, List.of())));
    known.addAll(ANYWHERE);

    for (String key : table.keys()) {
      // Without a continuous source, partial is about the windows of a period.
      if (!known.contains(key) && !key.equals("partial")) {
        throw table.error(
            key,
            BadInputException.quote(key)
                + " is no key of [data."
                + data()
                + "]"
                + (chosen.isEmpty() ? "" : " with " + String.join(" and ", chosen)),
            "use " + String.join(" or ", known));
      }
      if (table.texts(key).isEmpty() && chosen.contains(key)) {
        throw table.error(key, "the list is empty", "name a source, or remove the line");
      }
    }
    if (chosen.isEmpty()
        && file.sources().containsKey(data())
        && Set.of("time-zone").containsAll(table.keys())) {
      throw table.error(
          "",
          "[data." + data() + "] names no files or other source",
          "add one of " + String.join(", ", options.keySet()));
    }
  }

  /** Refuses settings that do not go with the editions. */
  public void check(Editions editions) {
    if (editions.all().stream().noneMatch(edition -> edition.data().contains(data()))) {
      throw table.error(
          "",
          "no job is over the data source " + data(),
          "name one of " + editions.latest().data());
    }
    rules.checkFits(editions.latest().timing(), table);
    ScanSources.check(table, editions.latest());
    try {
      var unused = trust(table);
    } catch (BadInputException e) {
      throw table.error(
          "trust-store", "the file cannot be used (" + e.getMessage() + ")", "correct it");
    }
    try {
      var unused = context();
    } catch (BadInputException e) {
      throw table.error(
          "as-numbers", "the file cannot be used (" + e.getMessage() + ")", "correct it");
    }
    try {
      var unused = models();
    } catch (BadInputException e) {
      throw table.error("models", "a model cannot be used (" + e.getMessage() + ")", "correct it");
    }
  }

  public String data() {
    return table.name();
  }

  public ConfigTable table() {
    return table;
  }

  public WindowRules rules() {
    return rules;
  }

  public List<FlowSource> sources() {
    return sources;
  }

  List<String> parts() {
    return table.texts("parts").stream()
        .map(part -> Values.name(table.place("parts"), part))
        .toList();
  }

  List<Prefix> neverShare() {
    return neverShare;
  }

  /**
   * As the file is now, so that a prefix added to the never-share list holds from the next window.
   */
  DataSetup afresh() throws BadInputException {
    try {
      return new DataSetup(PeerFile.read(file.path()), data());
    } catch (ConfigException e) {
      throw new BadInputException(
          "Data source " + data(),
          "the peer's file had an error (" + e.getMessage() + ")",
          "correct it");
    }
  }

  /** Reads the AS numbers, unless they are as they were the last time. */
  private NetworkContext context() throws BadInputException {
    AsTable origins = AsTable.EMPTY;
    if (asNumbers.isPresent()) {
      Path path = asNumbers.get();
      try {
        Version version = new Version(path, Files.getLastModifiedTime(path), Files.size(path));
        AsTable known = AS_TABLES.getIfPresent(version);
        origins = known == null ? AsFiles.read(path) : known;
        AS_TABLES.asMap().keySet().removeIf(old -> old.file().equals(path));
        AS_TABLES.put(version, origins);
      } catch (IOException e) {
        throw BadInputException.unreadable(path.toString(), e);
      }
    }
    return new NetworkContext(ownPrefixes, otherMembers, origins, trust(table));
  }

  static TrustStore trust(ConfigTable table) throws BadInputException {
    Optional<Path> roots = table.path("trust-store");
    return roots.isPresent() ? TrustStore.read(roots.get()) : TrustStore.JDK;
  }

  private List<Model> models() throws BadInputException {
    List<Model> models = new ArrayList<>();
    for (Path path : table.paths("models")) {
      models.add(ModelFile.read(path));
    }
    return models;
  }

  /** The bytes for the keys of a window that is read from files. Other data may be read with it. */
  long memory() {
    return KeyBudget.forFiles() / Math.max(1, file.sources().size());
  }

  /**
   * The jobs that a batch's data is read for. Once the member has approved one of them, a job that
   * it has not approved is left out, since that might fail on this data and stop the rest.
   */
  public List<JobTerms> jobs(Batch batch) {
    List<JobTerms> open = undeclined(batch);
    return batch.edition().format() > 1 && open.stream().anyMatch(file::approves)
        ? open.stream().filter(file::approves).toList()
        : open;
  }

  /** Those, and any that it has yet to decide on. */
  public List<JobTerms> undeclined(Batch batch) {
    return Stream.concat(batch.jobs().stream(), batch.laterJobs().stream())
        .filter(job -> batch.edition().format() == 1 || !file.declined().contains(job.name()))
        .toList();
  }

  /** For a window of continuous sources. */
  JobInputs begin(Batch batch) throws BadInputException {
    return totals(jobs(batch), tableOptions).begin();
  }

  /** Makes empty totals. */
  @FunctionalInterface
  public interface TotalsFactory {
    JobInputs begin() throws BadInputException;
  }

  /** For these jobs, with any columns that are given in the place of those in the peer's file. */
  public TotalsFactory totals(List<JobTerms> jobs, TableOptions given) throws BadInputException {
    NetworkContext context = context();
    List<Model> models = models();
    NeverShare withheld = new NeverShare(neverShare);
    TableOptions columns = given.namesColumns() || given.picksKeys() ? given : tableOptions;
    return () -> new JobInputs(jobs, ownPrefixes, withheld, context, models, columns);
  }

  /** How captures among the files are read, if as exports. */
  public @Nullable ExportOptions exports() {
    return exports;
  }

  /** The zone and the year of the times that its logs give only in part. */
  public LogTime logTime() {
    return LogSources.time(table);
  }

  /** Reads a file, or the files in a folder, into these totals. */
  public Reading read(TotalsFactory totals, Path input) throws BadInputException {
    return part(totals, input).whole(data(), rules);
  }

  /** The same, or nothing if the file has no record and the data may not be quiet. */
  public Optional<Reading> readUnlessSilent(TotalsFactory totals, Path input)
      throws BadInputException {
    return Optional.of(part(totals, input))
        .filter(part -> !part.silent() || rules.submitsSilent())
        .map(CollectorPart::reading);
  }

  private CollectorPart part(TotalsFactory totals, Path input) throws BadInputException {
    JobInputs inputs = totals.begin();
    new KeyBudget(memory()).cover(inputs.summaries().tables());
    boolean empty = !inputs.summaries().addFiles(input, exports);
    // nfcapd goes on writing files when its exporters have fallen silent.
    return new CollectorPart(
        inputs.finish(input.toString()),
        empty || inputs.summaries().lacksFlows(),
        Set.of(),
        neverShare);
  }

  /** Takes a plain vector or table as the input of all of a batch's jobs. */
  public Reading take(Batch batch, Input input) {
    return JobInputs.take(input, jobs(batch), ownPrefixes, new NeverShare(neverShare));
  }
}
