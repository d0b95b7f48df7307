package org.sepia.results.internal.history;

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

/** Lays one job's blocks end to end. Series of the same name continue across editions. */
final class SeriesAssembler {
  /** Consecutive windows of a block, the first of which is in this slot and starts then. */
  private record Run(
      StoredTerms terms, List<String> names, SeriesBlock block, int slot, long start, int count) {}

  private final Database database;
  private final long until;
  private final List<Run> runs = new ArrayList<>();
  private final Map<Integer, Roster> rosters = new HashMap<>();

  /** The earliest start that the next window may have. */
  private long next;

  SeriesAssembler(Database database, Span span) {
    this.database = database;
    next = span.since().getEpochSecond();
    until = span.until().getEpochSecond();
  }

  Optional<JobHistory> of(List<Era> eras, List<Snapshot> snapshots) {
    eras.stream()
        .sorted(Comparator.comparingInt(era -> era.terms().edition()))
        .forEachOrdered(this::read);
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

  private void read(Era era) {
    StoredTerms terms = era.terms();
    List<String> names = era.series();
    long window = terms.windowSeconds();
    for (Map.Entry<Long, SeriesBlock> stored :
        database.query(
            "SELECT starts, block FROM blocks WHERE era = ? AND ends > ? AND starts < ? ORDER BY starts",
            row -> Map.entry(row.getLong(1), new SeriesBlock(row.getBytes(2))),
            era.id(),
            next,
            until)) {
      long first = stored.getKey();
      SeriesBlock block = stored.getValue();
      int from = 0;
      for (int slot = 0; slot <= SeriesBlock.WINDOWS; slot++) {
        long start = first + slot * window;
        if (slot == SeriesBlock.WINDOWS
            || block.roster(slot) == 0
            || start < next
            || start >= until) {
          if (slot > from) {
            runs.add(new Run(terms, names, block, from, first + from * window, slot - from));
            next = start;
          }
          from = slot + 1;
        }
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
