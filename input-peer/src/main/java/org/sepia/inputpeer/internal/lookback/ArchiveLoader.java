package org.sepia.inputpeer.internal.lookback;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.feed.JobInputs;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.inputpeer.internal.feed.Reading;

/** Puts a member's old files into its {@link LookBack}, for one job. No window is loaded twice. */
public final class ArchiveLoader {
  /**
   * Records are added up in memory for so many steps at a time, and so many before all are stored.
   */
  private static final int OPEN_STEPS = 64;

  private static final int OPEN_RECORDS = 300_000;

  /**
   * How a load ended.
   *
   * @param loadedSeconds the time that it added
   * @param missingSeconds the time of the span for which there is still nothing
   * @param outside the records that were not of the span
   * @param repeated the records of windows that were kept already
   */
  public record Loaded(
      String since,
      String until,
      long loadedSeconds,
      long missingSeconds,
      long outside,
      long repeated,
      List<String> warnings) {}

  /** Finds a window's file. */
  @FunctionalInterface
  public interface FileOfWindow {
    Path find(Batch window) throws BadInputException;
  }

  private record OpenStep(JobInputs inputs, RangeSet<Instant> windows) {}

  private final LookBackStore store;
  private final KeptSeries series;
  private final Edition edition;
  private final Range<Instant> span;
  private final DataSetup setup;
  private final DataSetup.TotalsFactory totals;
  private final RangeSet<Instant> before;
  private final boolean isCapped;
  private final RangeSet<Instant> loaded = TreeRangeSet.create();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Map<Instant, OpenStep> open = new LinkedHashMap<>(OPEN_STEPS, 1, true);

  /** Where records wait until every file has been read. */
  private final String staging = "loading " + UUID.randomUUID();

  private Instant earliest = Instant.MAX;
  private Instant latest = Instant.MIN;
  private long held;
  private long outside;
  private long repeated;

  private ArchiveLoader(
      LookBack lookBack,
      KeptSeries series,
      Edition edition,
      Range<Instant> span,
      DataSetup setup,
      TableOptions columns)
      throws BadInputException {
    this.store = lookBack.store();
    this.series = series;
    this.edition = edition;
    this.span = span;
    this.setup = setup;
    totals = setup.totals(List.of(series.job()), columns);
    before = store.covered(series.name(), span);
    isCapped = JobSettings.cap(series.job()).isPresent();
  }

  /** For the time that a job would look back over, and that has not been kept as it passed. */
  public static ArchiveLoader backfill(
      LookBack lookBack,
      Edition edition,
      JobTerms job,
      DataSetup setup,
      TableOptions columns,
      Instant now)
      throws BadInputException {
    KeptSeries series = KeptSeries.live(edition, job, lookBack.policy().neverShare());
    Instant until = edition.timing().windowOf(now);
    Instant since = series.stepOf(until.minus(job.over(edition.timing().window()))).lowerEndpoint();
    return new ArchiveLoader(
        lookBack, series, edition, Range.closedOpen(since, until), setup, columns);
  }

  /** For the span of a job's replay. */
  public static ArchiveLoader replay(
      LookBack lookBack,
      Edition edition,
      JobGroup replay,
      JobTerms job,
      DataSetup setup,
      TableOptions columns)
      throws BadInputException {
    return new ArchiveLoader(
        lookBack,
        KeptSeries.replayed(edition, replay, job, lookBack.policy().neverShare()),
        edition,
        Range.closedOpen(replay.timetable().from(), replay.timetable().until()),
        setup,
        columns);
  }

  /** Lets the replay share time that this member has shared before. */
  public void acceptOverlap() {
    store.accept(series.name());
  }

  public boolean isOverlapAccepted() {
    return store.isAccepted(series.name());
  }

  /** Reads the file of each window that has one. What is read before an error stays. */
  public Loaded loadEachWindow(FileOfWindow files) throws BadInputException {
    for (Instant start = span.lowerEndpoint();
        span.contains(start);
        start = start.plus(edition.timing().window())) {
      if (!before.contains(start)) {
        Path file = files.find(new Batch(edition, setup.data(), start));
        if (Files.exists(file)) {
          load(start, file);
        }
      }
    }
    return result();
  }

  /** Reads a file, or a folder, as all that was seen in the window that holds an instant. */
  public Loaded loadAt(Instant time, Path input) throws BadInputException {
    if (!span.contains(time) || before.contains(time)) {
      throw new BadInputException(
          "Option --at",
          span.contains(time)
              ? "that window is kept already"
              : "that is not between %s and %s"
                  .formatted(span.lowerEndpoint(), span.upperEndpoint()),
          "give another time");
    }
    load(edition.timing().windowOf(time), input);
    return result();
  }

  private void load(Instant start, Path input) throws BadInputException {
    Optional<Reading> reading = setup.readUnlessSilent(totals, input);
    RangeSet<Instant> window = ImmutableRangeSet.of(window(start));
    if (reading.isPresent()
        && store.addNew(series.name(), series.stepOf(start), series.chunk(window, reading.get()))) {
      loaded.addAll(window);
      reading.get().warnings().stream()
          .limit(Math.max(0, 20 - warnings.size()))
          .forEach(warnings::add);
    }
  }

  private Range<Instant> window(Instant time) {
    Instant start = edition.timing().windowOf(time);
    return Range.closedOpen(start, start.plus(edition.timing().window()));
  }

  /**
   * Sorts the records of files and folders into windows by their own times. After an error, nothing
   * is kept.
   *
   * @param whole whether they hold all of the span. If not, they may start and end within a window
   */
  public Loaded loadByTime(List<Path> inputs, boolean whole) throws BadInputException {
    try {
      JobInputs reader = totals.begin();
      reader.summaries().divert(this::add, setup.logTime());
      for (Path input : inputs) {
        reader.summaries().addFiles(input, setup.exports());
      }
      warnings.addAll(reader.summaries().readerWarnings(inputs.get(0).toString()));
      storeOpenSteps(0);
      if (whole) {
        coverQuietWindows(span);
      } else if (!loaded.isEmpty()) {
        markEdges();
        if (setup
            .rules()
            .submitsSilent()) { // beyond the first record and the last, the files may simply end
          coverQuietWindows(loaded.span());
        }
      }
      if (!store.adopt(staging, loaded, series.name())) {
        throw new BadInputException(
            inputs.get(0).toString(),
            "the peer kept some of the same windows meanwhile",
            "give the command again");
      }
      return result();
    } finally {
      store.delete(staging);
    }
  }

  private void add(FlowRecord flow, FlowReader reader) throws BadInputException {
    long millis = Math.max(flow.startMillis, flow.endMillis);
    if (millis <= 0) {
      throw new BadInputException(
          reader.place(),
          "this record has no time",
          "name a group time in the pattern, or say with --at when all were seen");
    }
    Instant time = Instant.ofEpochMilli(millis);
    earliest = Comparators.min(earliest, time);
    latest = Comparators.max(latest, time);
    if (!span.contains(time)) {
      outside++;
    } else if (before.contains(time)) {
      repeated++;
    } else {
      // A host's cap holds within one summary, so a window with a cap must be just one.
      Instant key = (isCapped ? window(time) : series.stepOf(time)).lowerEndpoint();
      OpenStep step = open.get(key);
      if (step == null) {
        if (isCapped && loaded.contains(time)) {
          throw new BadInputException(
              reader.place(),
              "this record is far out of order, and a job with noise reads each window in one go",
              "sort the records by time, or load a file for each window");
        }
        storeOpenSteps(OPEN_STEPS - 1);
        step = new OpenStep(totals.begin(), TreeRangeSet.create());
        open.put(key, step);
      }
      step.inputs().summaries().add(flow);
      if (!step.windows().contains(time)) {
        step.windows().add(window(time));
      }
      if (++held % OPEN_RECORDS == 0 && !isCapped) {
        storeOpenSteps(0);
      }
    }
  }

  /** Stores all but the so many that were used last. */
  private void storeOpenSteps(int kept) throws BadInputException {
    for (Iterator<OpenStep> steps = open.values().iterator(); open.size() > kept; steps.remove()) {
      OpenStep step = steps.next();
      stage(step.windows(), step.inputs().finish(setup.data()));
    }
  }

  private void stage(RangeSet<Instant> windows, Reading reading) {
    store.add(
        staging, series.stepOf(windows.span().lowerEndpoint()), series.chunk(windows, reading));
    loaded.addAll(windows);
  }

  /** The windows of the first and the last record count as clipped. */
  private void markEdges() throws BadInputException {
    Reading part = totals.begin().finish(setup.data()).incomplete();
    for (Instant edge : List.of(earliest, latest)) {
      if (loaded.contains(edge)) {
        stage(ImmutableRangeSet.of(window(edge)), part);
        warnings.add(
            "The files may hold only a part of the window %s, so results over it count as clipped. --whole says that they lack nothing."
                .formatted(window(edge).lowerEndpoint()));
      }
    }
  }

  private void coverQuietWindows(Range<Instant> within) throws BadInputException {
    RangeSet<Instant> quiet = TreeRangeSet.create(loaded.complement().subRangeSet(within));
    quiet.removeAll(before);
    Reading nothing = totals.begin().finish(setup.data());
    while (!quiet.isEmpty()) {
      Range<Instant> step = series.stepOf(quiet.span().lowerEndpoint());
      stage(ImmutableRangeSet.copyOf(quiet.subRangeSet(step)), nothing);
      quiet.remove(step);
    }
  }

  /** What has been loaded so far. */
  public Loaded result() {
    return new Loaded(
        span.lowerEndpoint().toString(),
        span.upperEndpoint().toString(),
        LookBack.length(loaded).toSeconds(),
        LookBack.length(store.covered(series.name(), span).complement().subRangeSet(span))
            .toSeconds(),
        outside,
        repeated,
        List.copyOf(warnings));
  }
}
