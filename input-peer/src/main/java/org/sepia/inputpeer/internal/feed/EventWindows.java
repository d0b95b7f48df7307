package org.sepia.inputpeer.internal.feed;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.inputpeer.internal.summary.KeyBudget;

/**
 * Sorts the records of one feed's sources into windows, as its {@link WindowRules} say. One thread
 * calls {@link #turn} and {@link #close}; any may call the rest.
 *
 * <p>A window closes when its allowance has passed and every source has been read up to then, so a
 * backlog makes no record late. The stored position of a source never passes a record of a window
 * that is not journalled, and nothing else is kept of such a window: after a crash it is built
 * anew, from the same records, since their {@link Arrivals} are stored before it can be read.
 */
final class EventWindows {
  private static final long UPKEEP_MILLIS = 50;

  /** Suricata and Zeek hold an idle connection for up to an hour. An older record is misdated. */
  private static final long LONGEST_DELAY = Duration.ofHours(2).toMillis();

  /** Makes a window's empty totals, under the peer's settings as they are now. */
  @FunctionalInterface
  interface Totals {
    JobInputs begin(Batch batch) throws BadInputException;
  }

  private final String data;
  private final WindowRules rules;
  private final Totals totals;
  private final KeyBudget budget;
  private final Supplier<Editions> editions;
  private final Clock clock;
  private final Path file;
  private final List<SourceReader> readers = new ArrayList<>();
  private final SourceReader.Sink sink = this::add;
  private final WindowSlots slots;
  private final Map<Long, WindowTotals> closed = new ConcurrentHashMap<>();
  private final Queue<Batch> journalled = new ConcurrentLinkedQueue<>();
  private final Losses losses = new Losses();
  private final SourceTally ofNoWindow = new SourceTally();

  private Bookmarks stored;
  private boolean unstored = true;
  private @Nullable String diskTrouble;
  private long now;
  private long upkept;
  private volatile long readUpTo;
  private volatile List<String> problems = List.of();

  /** Keeps its bookmarks in {@code file}. */
  EventWindows(
      String data,
      List<FlowSource> sources,
      WindowRules rules,
      Totals totals,
      KeyBudget budget,
      Supplier<Editions> editions,
      Clock clock,
      Path file) {
    this.data = data;
    this.rules = rules;
    this.totals = totals;
    this.budget = budget;
    this.editions = editions;
    this.clock = clock;
    this.file = file;
    slots = new WindowSlots(data, rules);
    stored = Bookmarks.read(file);
    sources.forEach(
        source -> readers.add(new SourceReader(source, stored.sources().get(source.name()))));
    if (!stored.placement().isEmpty() && !stored.placement().equals(rules.placement())) {
      // What is read again might count in a second window, or in none.
      readers.forEach(reader -> reader.foundGap(clock.millis()));
    }
  }

  /** Takes some records from each source, and says whether more are waiting. */
  boolean turn() {
    now = clock.millis();
    if (Math.abs(now - upkept) >= UPKEEP_MILLIS) {
      boolean setBack = now < upkept;
      upkept = now;
      upkeep(setBack);
    }
    boolean more = false;
    for (SourceReader reader : readers) {
      more |= reader.turn(now, sink);
    }
    return more;
  }

  private void add(SourceReader reader, FlowRecord flow) {
    long ended = Math.max(flow.startMillis, flow.endMillis);
    boolean byArrival = rules.time() == WindowRules.Time.ARRIVAL;
    boolean resumable = reader.isResumable();
    if (resumable && ended > (byArrival ? now - LONGEST_DELAY : 0)) {
      reader.reachesBackTo(ended);
    }
    long arrived = byArrival && !resumable ? now : reader.earliestArrival();
    long time = ended;
    if (byArrival && arrived != Arrivals.UNKNOWN) {
      // Of a record that came while the source was not being read, its end is the best guess.
      time = resumable ? Math.max(arrived, Math.min(ended, reader.latestArrival())) : now;
    }
    WindowTotals slot = slots.at(time);
    boolean late = slot == null ? time < arrived : arrived >= slot.closes;
    WindowTotals later =
        late && rules.time() == WindowRules.Time.AUTO && arrived - ended <= LONGEST_DELAY
            ? slots.at(arrived)
            : null;
    slot = later == null ? slot : later;
    if (slot != null && slot.stage == WindowTotals.Stage.OPEN) {
      begun(slot).add(reader, flow);
      if (later != null) {
        slot.tally(reader).carried++;
      }
    } else if (slot != null
        && slot.stage == WindowTotals.Stage.SETTLED_BEFORE
        && arrived < slot.closes) {
      losses.replayed++;
    } else {
      if (slot == null && time > now) {
        losses.future++;
      } else {
        losses.late++;
      }
      tallyAt(reader, arrived).misdated++;
    }
  }

  /** Where a loss counts. One in a backlog that is older than the open windows counts in none. */
  private SourceTally tallyAt(SourceReader reader, long arrived) {
    WindowTotals slot = slots.at(arrived);
    if (slot != null
        && (slot.stage == WindowTotals.Stage.CLOSED || slot.stage == WindowTotals.Stage.SETTLED)) {
      slot = slots.at(now);
    }
    return slot != null && slot.stage == WindowTotals.Stage.OPEN ? slot.tally(reader) : ofNoWindow;
  }

  private void upkeep(boolean setBack) {
    for (SourceReader reader : readers) {
      boolean first = !reader.isResumable();
      reader.open(now);
      unstored |= first && reader.isResumable();
    }
    settleJournalled();
    unstored |= slots.expire(now);
    closed.keySet().removeIf(start -> !slots.has(start));
    slots.extend(editions.get(), now, setBack, stored.settled());
    for (SourceReader reader : readers) {
      tallyAt(reader, reader.earliestArrival()).unreadable += reader.takeUnreadable();
      unstored |= reader.noteArrivals(slots::boundaryAfter);
      long overflows = reader.takeOverflows();
      // What was dropped may be of any window that is taking records.
      for (WindowTotals slot : slots.all()) {
        if (overflows > 0 && slot.stage == WindowTotals.Stage.OPEN && slot.start <= now) {
          slot.tally(reader).overflows += overflows;
        }
      }
    }
    List<String> found = new ArrayList<>();
    readers.stream().map(SourceReader::trouble).filter(Objects::nonNull).forEach(found::add);
    readUpTo = readers.stream().mapToLong(SourceReader::caughtUp).min().orElse(now);
    coverTables();
    losses.shedKeys = budget.dropped();
    losses.update(readers, found);
    List<WindowTotals> closing = new ArrayList<>();
    for (WindowTotals slot : slots.all()) {
      if (slot.stage == WindowTotals.Stage.OPEN) {
        tend(slot);
        if (slot.stage == WindowTotals.Stage.CLOSED) {
          closing.add(slot);
        }
      }
    }
    if (unstored || !closing.isEmpty()) {
      store();
    }
    closing.forEach(slot -> closed.put(slot.start, slot));
    if (diskTrouble != null) {
      found.add(diskTrouble);
    }
    problems = List.copyOf(found);
  }

  private WindowTotals begun(WindowTotals slot) {
    if (slot.inputs == null && slot.fault == null) {
      try {
        JobInputs inputs = totals.begin(slot.batch);
        inputs.limitKeys(rules.maxKeys());
        slot.inputs = inputs;
        coverTables();
      } catch (BadInputException e) {
        slot.fail(e);
      }
    }
    return slot;
  }

  /** All windows share one budget, the closed ones too, so a backlog takes no more memory. */
  private void coverTables() {
    budget.cover(
        slots.all().stream()
            .map(slot -> slot.inputs)
            .filter(Objects::nonNull)
            .flatMap(inputs -> inputs.summaries().tables().stream())
            .toList());
  }

  private void tend(WindowTotals slot) {
    boolean due =
        now >= slot.closes
            && readers.stream()
                .allMatch(
                    reader ->
                        reader.caughtUp() >= slot.closes
                            || (rules.submitsPartial() && reader.trouble() != null));
    if (!due) {
      return;
    }
    boolean unseen =
        slot.entries.isEmpty()
            && readers.stream()
                .allMatch(reader -> reader.since() >= slot.end || reader.trouble() != null);
    for (SourceReader reader : readers) {
      slot.judge(reader, rules.submitsPartial() && !unseen);
      if (readers.size() > 1 && !slot.entries.containsKey(reader)) {
        slot.notes.add(reader.name() + " gave no record.");
      }
      slot.shards.addAll(reader.shards());
      slot.contents.addAll(reader.contents());
    }
    if (slot.fault == null) { // or nobody would see them
      slot.notes.addAll(losses.news());
    }
    slot.stage = WindowTotals.Stage.CLOSED;
  }

  private void settleJournalled() {
    for (Batch batch = journalled.poll(); batch != null; batch = journalled.poll()) {
      unstored |= slots.settle(batch.start().toEpochMilli());
      closed.remove(batch.start().toEpochMilli());
    }
  }

  private void store() {
    Map<String, Bookmarks.Mark> marks = new TreeMap<>();
    for (SourceReader reader : readers) {
      SourceReader.Place first =
          slots.all().stream()
              .map(slot -> slot.entries.get(reader))
              .filter(Objects::nonNull)
              .min(Comparator.comparingLong(SourceReader.Place::number))
              .orElse(reader.place());
      reader.mark(first).ifPresent(mark -> marks.put(reader.name(), mark));
    }
    List<Long> settled =
        slots.all().stream().filter(WindowTotals::isSettled).map(slot -> slot.start).toList();
    Bookmarks next = new Bookmarks(Bookmarks.VERSION, marks, settled, rules.placement());
    try {
      next.write(file);
    } catch (UncheckedIOException e) {
      diskTrouble = e.getMessage();
      unstored = true;
      return;
    }
    diskTrouble = null;
    stored = next;
    unstored = false;
    for (SourceReader reader : readers) {
      Bookmarks.Mark mark = marks.get(reader.name());
      if (mark != null) {
        reader.release(mark.position());
      }
    }
  }

  /** What came for a window, once it is closed. */
  Optional<CollectorPart> read(Batch batch) throws BadInputException {
    WindowTotals slot = closed.get(batch.start().toEpochMilli());
    if (slot == null) {
      List<String> found = problems;
      if (!found.isEmpty()) {
        throw new BadInputException(
            "Data source " + data, "a source is not being read (" + found.get(0) + ")", "mend it");
      }
      return Optional.empty();
    }
    if (slot.fault != null) {
      throw slot.fault;
    }
    if (!slot.batch.equals(batch)) {
      throw new BadInputException(
          "Data source " + data,
          "the window was summarised under another edition",
          "wait for the next");
    }
    JobInputs inputs = slot.inputs == null ? totals.begin(batch) : slot.inputs;
    inputs.checkFoundIn(slot.contents);
    Reading reading = inputs.finish(data).noting(slot.notes);
    return Optional.of(
        new CollectorPart(
            slot.overflowed ? reading.incomplete() : reading,
            slot.entries.isEmpty() || inputs.summaries().lacksFlows(),
            slot.shards,
            inputs.neverShare().prefixes()));
  }

  /** Whether a window is due to close, and records from before that are still waiting. */
  boolean isBehind(Batch batch) {
    long closes = rules.closes(batch).toEpochMilli();
    return readUpTo < closes && closes <= clock.millis();
  }

  /** The windows that are closed and not journalled, oldest first. */
  List<Batch> closed() {
    return closed.values().stream()
        .map(slot -> slot.batch)
        .sorted(Comparator.comparing(Batch::start))
        .toList();
  }

  void journalled(Batch batch) {
    journalled.add(batch);
    closed.remove(batch.start().toEpochMilli());
  }

  Map<String, Long> leftOut() {
    return losses.counts();
  }

  List<String> problems() {
    return problems;
  }

  void close() {
    settleJournalled();
    if (!slots.all().isEmpty()) {
      store();
    }
    readers.forEach(SourceReader::close);
  }
}
