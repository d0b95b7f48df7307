package org.sepia.results.internal.history;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.daemon.internal.store.Database;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.history.Eras.Era;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;

/**
 * Lays one job's windows in the order of time, which is not that of their editions after a replay.
 * Series of the same name continue across editions.
 */
final class SeriesAssembler {
  /** Consecutive windows of a block, the first of which is in this slot and starts then. */
  private record Run(
      StoredTerms terms, List<String> names, SeriesBlock block, int slot, long start, int count) {}

  private final Database database;
  private final long since;
  private final long until;
  private final List<Run> runs = new ArrayList<>();
  private final Map<Integer, Roster> rosters = new HashMap<>();

  /** The seconds that the runs cover. */
  private final RangeSet<Long> taken = TreeRangeSet.create();

  SeriesAssembler(Database database, Span span) {
    this.database = database;
    since = span.since().getEpochSecond();
    until = span.until().getEpochSecond();
  }

  Optional<JobHistory> of(List<Era> eras, List<Snapshot> snapshots) {
    List<Run> blocks =
        eras.stream()
            .sorted(Comparator.comparingInt(era -> era.terms().edition()))
            .flatMap(era -> blocks(era).stream())
            .toList();
    // Where editions overlap, a result prevails over a failure, and otherwise the earlier edition.
    blocks.forEach(block -> take(block, false));
    blocks.forEach(block -> take(block, true));
    runs.sort(Comparator.comparingLong(Run::start));
    if (runs.isEmpty()) {
      return Optional.empty();
    }
    int size = runs.stream().mapToInt(Run::count).sum();
    long[] starts = new long[size];
    Roster[] who = new Roster[size];
    StoredTerms[] terms = new StoredTerms[size];
    Map<String, double[][]> columns = new LinkedHashMap<>();
    int at = 0;
    for (Run run : runs) {
      for (int i = 0; i < run.count(); i++) {
        starts[at + i] = run.start() + i * run.terms().windowSeconds();
        who[at + i] = rosters.computeIfAbsent(run.block().roster(run.slot() + i), this::roster);
        terms[at + i] = run.terms();
      }
      for (int s = 0; s < Math.min(run.names().size(), run.block().series()); s++) {
        double[][] pair = columns.computeIfAbsent(run.names().get(s), name -> blank(size));
        run.block().copy(s, run.slot(), run.count(), pair[0], pair[1], at);
      }
      at += run.count();
    }
    List<Series> series = new ArrayList<>();
    columns.forEach((name, pair) -> series.add(new Series(name, pair[0], pair[1])));
    return Optional.of(
        new JobHistory(terms[size - 1], new Timeline(starts, who, terms), series, snapshots));
  }

  private List<Run> blocks(Era era) {
    return database.query(
        "SELECT starts, block FROM blocks WHERE era = ? AND ends > ? AND starts < ? ORDER BY starts",
        row ->
            new Run(
                era.terms(),
                era.series(),
                new SeriesBlock(row.getBytes(2)),
                0,
                row.getLong(1),
                SeriesBlock.WINDOWS),
        era.id(),
        since,
        until);
  }

  /** Adds the failures or the results of a whole block, as far as their time is free. */
  private void take(Run whole, boolean failures) {
    long window = whole.terms().windowSeconds();
    int from = 0;
    for (int slot = 0; slot <= whole.count(); slot++) {
      long start = whole.start() + slot * window;
      int roster = slot == whole.count() ? 0 : whole.block().roster(slot);
      if (roster == 0
          || start < since
          || start >= until
          || rosters.computeIfAbsent(roster, this::roster).failed() != failures
          || taken.intersects(Range.closedOpen(start, start + window))) {
        if (slot > from) {
          long first = whole.start() + from * window;
          runs.add(new Run(whole.terms(), whole.names(), whole.block(), from, first, slot - from));
          taken.add(Range.closedOpen(first, start));
        }
        from = slot + 1;
      }
    }
  }

  private Roster roster(int number) {
    return database
        .query(
            "SELECT json FROM rosters WHERE id = ?",
            row -> Json.parse(row.getString(1), Roster.class),
            number)
        .get(0);
  }

  private static double[][] blank(int size) {
    double[] none = new double[size];
    Arrays.fill(none, Double.NaN);
    return new double[][] {none, none.clone()};
  }
}
