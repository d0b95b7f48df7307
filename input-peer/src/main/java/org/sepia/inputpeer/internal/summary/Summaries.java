package org.sepia.inputpeer.internal.summary;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.exports.RunningTotals;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.LogFormat;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/**
 * The one way from files and records to summaries, for a local run and a daemon alike. It makes
 * several summaries of the same data, less what is never shared. An instance is for one thread, and
 * is discarded after an exception.
 */
public final class Summaries {
  /** A summary that is wanted. */
  public record Request(Settings settings, Input.Kind kind) {
    /** Refuses a summary that the keys picked from a log cannot fill. */
    public void checkTakesKeys(String place) throws BadInputException {
      if (settings.feature() == null && kind == Input.Kind.VECTOR) {
        throw new BadInputException(
            place,
            "a vector is needed, and a pattern or a field gives keys",
            "use a protocol that takes events, or a feature such as src-ip/16");
      }
      if (!settings.takesKeys() || settings.filter() != null) {
        throw new BadInputException(
            place,
            "a pattern or a field gives only keys, and they are not "
                + (settings.filter() != null
                    ? "what a filter tests"
                    : "values of " + settings.feature()),
            "use no filter, and no feature or one such as src-ip or domain");
      }
    }
  }

  /** Takes the records of files. */
  @FunctionalInterface
  public interface RecordSink {
    /**
     * The record is reused, and messages call its place in the file by the reader's name for it.
     */
    void add(FlowRecord flow, FlowReader reader) throws BadInputException;
  }

  /** Refuses a request that cannot be met, without quoting the data. */
  @FunctionalInterface
  public interface Check {
    void run(int index, Request request) throws BadInputException;
  }

  private interface Table {
    PlainText.Remarks read(TableOptions options, PlainText.RowSink sink) throws BadInputException;
  }

  private final NeverShare neverShare;
  private final List<Request> requests;

  /** Plain summaries differ by request alone, so a key is withheld once for equal ones. */
  private final Map<Request, PlainSummary> plain = new LinkedHashMap<>();

  /** One for each request, or none. */
  private final List<TrafficSummary> traffic = new ArrayList<>();

  /** By index, the requests that the data cannot meet. {@link #finish} throws the cause. */
  private final Map<Integer, BadInputException> refused = new LinkedHashMap<>();

  /** Of the other requests. A file is read once for handshakes, and once for everything else. */
  private final List<Settings> ofHandshakes = new ArrayList<>();

  private final List<Settings> ofOthers = new ArrayList<>();
  private final List<String> readerWarnings = new ArrayList<>();
  private final long[] respelledAddresses;
  private final Set<SourceContent> sorts = EnumSet.noneOf(SourceContent.class);

  /** One for each traffic summary, once a picked key has come. */
  private final List<AddressRows> picked = new ArrayList<>();

  private final RunningTotals running = new RunningTotals();
  private @Nullable RecordSink diverted;
  private LogTime time = LogTime.local();
  private boolean sawFlow;
  private long withheld;
  private long skipped;

  /**
   * Starts empty. Either all requests name a feature, or none does.
   *
   * @throws BadInputException if a feature cannot take the shape that is asked for
   */
  public Summaries(List<Request> requests, NeverShare neverShare) throws BadInputException {
    this.requests = List.copyOf(requests);
    this.neverShare = neverShare;
    respelledAddresses = new long[requests.size()];
    for (Request request : requests) {
      Settings settings = request.settings();
      if (settings.feature() == null) {
        plain.put(request, new PlainSummary(request.kind(), settings, neverShare));
      } else {
        traffic.add(new TrafficSummary(settings, request.kind()));
      }
      sorts.add(settings.count().sort());
      (settings.countsHandshakes() ? ofHandshakes : ofOthers).add(settings);
    }
    checkArgument(plain.isEmpty() || traffic.isEmpty(), "No file is both plain and traffic.");
  }

  /**
   * Adds a file, or the files in and below a folder; given options, it reads captures as the
   * exports in them. Returns false if there were only empty logs of alerts.
   */
  @CanIgnoreReturnValue
  public boolean addFiles(Path input, @Nullable ExportOptions exports) throws BadInputException {
    boolean anything = false;
    Set<SourceContent> folderHolds = sorts.size() > 1 ? Source.zeekContents(input) : Set.of();
    for (Path file : Source.filesOf(input, sorts)) {
      if (!ofHandshakes.isEmpty()) {
        addHandshakes(file);
      }
      if (!ofOthers.isEmpty()) {
        anything |= addFile(file, exports, folderHolds);
      }
    }
    return anything || !ofHandshakes.isEmpty();
  }

  /**
   * Gives up each request that fails a check, and goes on with the others.
   *
   * @throws BadInputException the first cause, if none is left
   */
  public void checkEach(Check check) throws BadInputException {
    for (int i = 0; i < requests.size(); i++) {
      try {
        if (!refused.containsKey(i)) {
          check.run(i, requests.get(i));
        }
      } catch (BadInputException e) {
        refused.put(i, e);
        Settings settings = requests.get(i).settings();
        (settings.countsHandshakes() ? ofHandshakes : ofOthers).remove(settings);
      }
    }
    if (!refused.isEmpty() && refused.size() == requests.size()) {
      throw refused.values().iterator().next();
    }
  }

  /**
   * From now on files are checked and read as ever, but their records go elsewhere. Only there do
   * their times matter.
   */
  public void divert(RecordSink sink, LogTime logTime) {
    time = logTime;
    diverted = sink;
  }

  private void addHandshakes(Path file) throws BadInputException {
    try (Source source = Source.open(file)) {
      if (!ofOthers.isEmpty() && !Files.isRegularFile(file)) {
        throw new BadInputException(
            source.name(),
            "jobs over both flows and handshakes read their data twice",
            "save it in a file and give that");
      }
      checkEach(
          (index, request) -> {
            if (request.settings().countsHandshakes()) {
              source.checkCapture();
            }
          });
      if (!ofHandshakes.isEmpty()) {
        addAll(source.handshakes(ofHandshakes.get(0).context().trust()));
      }
    }
  }

  private boolean addFile(
      Path file, @Nullable ExportOptions exports, Set<SourceContent> folderHolds)
      throws BadInputException {
    TableOptions options = ofOthers.get(0).table();
    try (Source source = Source.open(file, options)) {
      if (source.hasPickedKeys()) {
        checkEach((index, request) -> request.checkTakesKeys(source.name()));
        addAll(source.flows(time));
        return !source.isEmpty();
      }
      if (source.isEmpty() && ofOthers.stream().allMatch(Settings::countsLogLines)) {
        return false; // the log of an IDS that has raised none
      }
      checkEach(
          (index, request) -> {
            Settings settings = request.settings();
            // Jobs over one folder of Zeek's may each have a log of their own.
            boolean anothers =
                settings.feature() != null
                    && source.log().filter(LogFormat::isZeek).isPresent()
                    && folderHolds.contains(settings.count().sort());
            if (!anothers && !settings.countsHandshakes()) {
              settings.checkFoundIn(source, exports != null);
            }
          });
      if (source.isPlain(options)) {
        if (diverted != null) {
          throw new BadInputException(
              source.name(),
              "this is a list or a table, whose rows have no times",
              "say with --at when they were seen, or give a pattern of names such as seen.%Y%m%d%H%M");
        }
        PlainText text = source.plain();
        for (PlainSummary summary : plain.values()) {
          summary.add(source.name(), text);
        }
        addAsTraffic(source.name(), text::asTable);
      } else {
        addAll(source.flows(time, exports, running));
      }
      return true;
    }
  }

  /**
   * Adds events that a program has made, as if they were the rows of a table. Every plain summary
   * must be of events.
   */
  public void addEvents(String name, Input events) throws BadInputException {
    Table table =
        (options, sink) -> {
          int line = 0;
          for (Map.Entry<Key, Long> event : events.events().entrySet()) {
            sink.add(new PlainText.Row(event.getKey().toString(), event.getValue(), ++line));
          }
          return new PlainText.Remarks(true, List.of());
        };
    for (PlainSummary summary : plain.values()) {
      var unused = table.read(TableOptions.DEFAULT, row -> summary.add(name, row));
    }
    addAsTraffic(name, table);
  }

  private void addAsTraffic(String name, Table table) throws BadInputException {
    if (traffic.isEmpty()) {
      return;
    }
    checkEach((index, request) -> request.settings().checkTakesTable(name));
    long mostWithheld = 0;
    for (int i = 0; i < traffic.size(); i++) {
      if (refused.containsKey(i)) {
        continue;
      }
      Settings settings = requests.get(i).settings();
      AddressRows rows = new AddressRows(settings, traffic.get(i), neverShare);
      PlainText.Remarks remarks = table.read(settings.table(), row -> rows.add(name, row));
      readerWarnings.addAll(rows.finish(name, remarks));
      rows.checkAllFit(name);
      mostWithheld = Math.max(mostWithheld, rows.withheld());
      respelledAddresses[i] += rows.respelled();
      sawFlow = true;
    }
    withheld += mostWithheld;
  }

  /** How many rows of tables had their key respelled for the request with this index. */
  public long respelled(int index) {
    PlainSummary summary = plain.get(requests.get(index));
    return summary == null
        ? respelledAddresses[index] + (picked.isEmpty() ? 0 : picked.get(index).respelled())
        : summary.respelled();
  }

  private void addAll(FlowReader reader) throws BadInputException {
    FlowRecord flow = new FlowRecord();
    try {
      RecordSink sink = diverted;
      while (reader.next(flow)) {
        if (sink == null) {
          add(flow);
        } else {
          sink.add(flow, reader);
        }
      }
    } catch (ArithmeticException e) {
      throw new BadInputException(
          reader.place(),
          "with this record a total passes 2^62",
          "check the exporter's counters, or summarise less at once");
    }
    skipped += reader.skipped();
    readerWarnings.addAll(reader.warnings());
  }

  /**
   * Adds a record to every summary that selects it, unless it touches the never-share list.
   *
   * @throws ArithmeticException if a total passes 2^62
   */
  public void add(FlowRecord flow) {
    if (!flow.key.isEmpty()) {
      addPicked(flow);
      return;
    }
    if (flow.isQuery() && !sorts.contains(SourceContent.QUERIES)) {
      return;
    }
    sawFlow |= flow.isFlow();
    if (neverShare.covers(flow)) {
      withheld++;
      return;
    }
    for (int i = 0; i < traffic.size(); i++) { // an iterator may be allocated
      traffic.get(i).add(flow);
    }
  }

  /** A key that was picked from a log is a row of a table. */
  private void addPicked(FlowRecord line) {
    sawFlow = true;
    if (neverShare.coversReverse(line.key)) {
      withheld++;
      return;
    }
    PlainText.Row row = new PlainText.Row(line.key, line.flows, 0);
    try {
      for (PlainSummary summary : plain.values()) {
        summary.add("", row);
      }
      for (int i = 0; i < traffic.size(); i++) {
        if (picked.size() == i) {
          picked.add(new AddressRows(requests.get(i).settings(), traffic.get(i), neverShare));
        }
        if (requests.get(i).settings().takesKeys() && requests.get(i).settings().filter() == null) {
          picked.get(i).add("", row);
        }
      }
    } catch (BadInputException e) {
      // A picked key is never too long. The message would quote it.
      throw new ArithmeticException("A total passes 2^62.");
    }
  }

  /** Whether a summary counts flows and none has come, whatever else has. */
  public boolean lacksFlows() {
    return !sawFlow && !traffic.isEmpty() && !ofOthers.stream().allMatch(Settings::countsLogLines);
  }

  /** Whether that request's summary is known to miss or repeat a part, besides any dropped keys. */
  public boolean isInexact(int index) {
    return (!picked.isEmpty() && picked.get(index).lostTooMany())
        || (!traffic.isEmpty() && traffic.get(index).repeatsEarlierTraffic());
  }

  /** Its tables of keys, which grow without limit until a {@link KeyBudget} covers them. */
  public List<HeavyKeys> tables() {
    List<HeavyKeys> tables = new ArrayList<>();
    plain.values().forEach(summary -> tables.add(summary.table()));
    traffic.forEach(summary -> summary.table().ifPresent(tables::add));
    return tables;
  }

  /** As {@link HeavyKeys#limitKeys}, for the request with this index. */
  public void limitKeys(int index, long most) {
    if (traffic.isEmpty()) {
      Objects.requireNonNull(plain.get(requests.get(index))).table().limitKeys(most);
    } else {
      traffic.get(index).table().ifPresent(table -> table.limitKeys(most));
    }
  }

  /** How many records the never-share list has kept out, and keys of finished summaries. */
  public long withheld() {
    return withheld
        + picked.stream().mapToLong(AddressRows::withheld).max().orElse(0)
        + plain.values().stream().mapToLong(PlainSummary::withheld).sum();
  }

  /**
   * The summary for the request with this index, of the data {@code name}. Add nothing after it.
   */
  public Summary finish(int index, String name) throws BadInputException {
    if (refused.containsKey(index)) {
      throw refused.get(index);
    }
    Summary summary =
        traffic.isEmpty()
            ? Objects.requireNonNull(plain.get(requests.get(index))).finish(name)
            : traffic.get(index).finish(name);
    List<String> warnings = new ArrayList<>();
    if (!picked.isEmpty()) {
      boolean weighted = requests.get(index).settings().table().picksWeights();
      warnings.addAll(picked.get(index).finish(name, new PlainText.Remarks(weighted, List.of())));
    }
    warnings.addAll(readerWarnings(name));
    warnings.addAll(summary.warnings());
    return new Summary(summary.input(), summary.labels(), warnings, summary.shed());
  }

  /** What there is to say of the files themselves, which messages call {@code name}. */
  public List<String> readerWarnings(String name) {
    List<String> warnings = new ArrayList<>();
    if (skipped > 0) {
      warnings.add(
          "%s: records that could not be read (%s) are left out."
              .formatted(BadInputException.escape(name), skipped));
    }
    warnings.addAll(readerWarnings);
    return warnings;
  }
}
