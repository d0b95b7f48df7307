package org.sepia.inputpeer.internal.lookback;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.sepia.daemon.internal.store.Database;
import org.sepia.protocol.Key;

/**
 * Totals by time, in a SQLite file of their own. A <i>series</i> is one way to summarise one data
 * source. A <i>chunk</i> holds the sum of some of its windows that no span tells apart, and says
 * which. No window is in a series twice. Any thread may call, and other processes use the file too.
 */
public final class LookBackStore implements AutoCloseable {
  private static final List<String> SCHEMA =
      List.of(
          """
          CREATE TABLE chunks (
            id INTEGER PRIMARY KEY AUTOINCREMENT, series TEXT NOT NULL, starts INTEGER NOT NULL, ends INTEGER NOT NULL,
            expires INTEGER NOT NULL, inexact INTEGER NOT NULL, covered TEXT NOT NULL, totals BLOB NOT NULL);
          CREATE INDEX chunks_by_time ON chunks (series, ends);
          CREATE TABLE accepted (series TEXT PRIMARY KEY) WITHOUT ROWID;
          """);

  /** A chunk of this size takes no more windows, so that adding one needs little memory. */
  private static final int FULL_BYTES = 8 << 20;

  /**
   * Some windows' totals.
   *
   * @param inexact whether keys or records were dropped
   * @param totals as {@link PackedTotals} has them
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Chunk(RangeSet<Instant> covered, boolean inexact, Instant expires, byte[] totals) {
    Chunk plus(Chunk other) {
      RangeSet<Instant> both = TreeRangeSet.create(covered);
      both.addAll(other.covered);
      return new Chunk(
          both,
          inexact || other.inexact,
          Comparators.max(expires, other.expires),
          PackedTotals.add(totals, other.totals));
    }
  }

  private final Database database;

  /** In a database, which it will close. */
  public LookBackStore(Database database) {
    this.database = database;
    database.migrate("SEPK", SCHEMA);
  }

  public static Path file(Path state) {
    return state.resolve("look-back.sqlite");
  }

  /** The time that a series covers, within and around a span. */
  synchronized RangeSet<Instant> covered(String series, Range<Instant> span) {
    RangeSet<Instant> all = TreeRangeSet.create();
    database
        .query(
            "SELECT covered FROM chunks WHERE series = ? AND ends > ? AND starts < ?",
            row -> ranges(row.getString(1)),
            series,
            lower(span),
            upper(span))
        .forEach(all::addAll);
    return all;
  }

  /**
   * Adds windows that lie within one step, unless the series has any of them; says whether it did.
   */
  synchronized boolean addNew(String series, Range<Instant> step, Chunk chunk) {
    return ifNew(series, chunk.covered(), () -> add(series, step, chunk));
  }

  /** Makes a change in one step, unless the series has any of these times; says whether it did. */
  private boolean ifNew(String series, RangeSet<Instant> times, Runnable change) {
    boolean[] isNew = {false};
    database.transaction(
        () -> {
          isNew[0] =
              times.isEmpty()
                  || times.asRanges().stream().noneMatch(covered(series, times.span())::intersects);
          if (isNew[0]) {
            change.run();
          }
        });
    return isNew[0];
  }

  /**
   * Adds windows that lie within one step to a series that is being imported, in which a window may
   * come in parts.
   */
  synchronized void add(String series, Range<Instant> step, Chunk chunk) {
    database.transaction(
        () -> {
          Long open =
              database
                  .find(
                      "SELECT id FROM chunks WHERE series = ?1 AND ends > ?2 AND ends <= ?3 AND starts >= ?2 AND length(totals) < ?4",
                      row -> row.getLong(1),
                      series,
                      lower(step),
                      upper(step),
                      FULL_BYTES)
                  .orElse(null);
          Chunk sum = open == null ? chunk : chunk(open).orElseThrow().plus(chunk);
          database.update(
              "REPLACE INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
              open,
              series,
              lower(sum.covered().span()),
              upper(sum.covered().span()),
              sum.expires().getEpochSecond(),
              sum.inexact(),
              text(sum.covered()),
              sum.totals());
        });
  }

  /**
   * Makes an imported series part of another in one step, unless that has come to cover some of it.
   */
  synchronized boolean adopt(String imported, RangeSet<Instant> covered, String series) {
    return ifNew(
        series,
        covered,
        () -> database.update("UPDATE chunks SET series = ? WHERE series = ?", series, imported));
  }

  synchronized void delete(String series) {
    database.update("DELETE FROM chunks WHERE series = ?", series);
  }

  /** Takes keys out of some series, a chunk at a time, and says how many chunks had one. */
  synchronized int erase(Predicate<String> series, Predicate<Key> keys) {
    int count = 0;
    long last = 0;
    // A chunk that a daemon replaces meanwhile is read again, so that its new window is not lost.
    while (true) {
      Map.Entry<Long, String> next =
          database
              .find(
                  "SELECT id, series FROM chunks WHERE id > ? ORDER BY id LIMIT 1",
                  row -> Map.entry(row.getLong(1), row.getString(2)),
                  last)
              .orElse(null);
      if (next == null) {
        database.truncateLog();
        return count;
      }
      byte[] before =
          chunk(next.getKey())
              .filter(unused -> series.test(next.getValue()))
              .map(Chunk::totals)
              .orElse(new byte[0]);
      byte[] after = PackedTotals.without(before, keys);
      if (after.length == before.length) {
        last = next.getKey();
      } else {
        count +=
            database.update(
                "UPDATE chunks SET totals = ? WHERE id = ? AND totals = ?",
                after,
                next.getKey(),
                before);
      }
    }
  }

  /** The chunks that start within a span. */
  synchronized List<Long> chunks(String series, Range<Instant> span) {
    return database.query(
        "SELECT id FROM chunks WHERE series = ?1 AND ends > ?2 AND starts >= ?2 AND starts < ?3",
        row -> row.getLong(1),
        series,
        lower(span),
        upper(span));
  }

  /** One chunk, unless it has gone since it was listed. No id is used twice. */
  synchronized Optional<Chunk> chunk(long id) {
    return database.find(
        "SELECT covered, inexact, expires, totals FROM chunks WHERE id = ?",
        row ->
            new Chunk(
                ranges(row.getString(1)),
                row.getBoolean(2),
                Instant.ofEpochSecond(row.getLong(3)),
                Objects.requireNonNullElse(row.getBytes(4), new byte[0])),
        id);
  }

  /** Notes that the member accepts a replay of what it has shared before. */
  synchronized void accept(String series) {
    database.update("REPLACE INTO accepted VALUES (?)", series);
  }

  synchronized boolean isAccepted(String series) {
    return database.exists("SELECT 1 FROM accepted WHERE series = ?", series);
  }

  /** The bytes in use. The file keeps the size of the most that ever were. */
  synchronized long bytes() {
    return database
        .query(
            "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
            row -> row.getLong(1))
        .get(0);
  }

  /**
   * Deletes what has expired, and then the oldest of the rest while it is too large. Says whether
   * it had to.
   */
  synchronized boolean shrink(Instant now, long limit) {
    for (long id :
        database.query(
            "SELECT id FROM chunks WHERE expires <= ?",
            row -> row.getLong(1),
            now.getEpochSecond())) {
      database.update("DELETE FROM chunks WHERE id = ?", id);
    }
    boolean dropped = false;
    while (bytes() > limit
        && database.update(
                "DELETE FROM chunks WHERE id = (SELECT id FROM chunks ORDER BY starts LIMIT 1)")
            > 0) {
      dropped = true;
    }
    return dropped;
  }

  private static long lower(Range<Instant> span) {
    return span.lowerEndpoint().getEpochSecond();
  }

  private static long upper(Range<Instant> span) {
    return span.upperEndpoint().getEpochSecond();
  }

  private static String text(RangeSet<Instant> times) {
    return times.asRanges().stream()
        .map(range -> lower(range) + "/" + upper(range))
        .collect(Collectors.joining(" "));
  }

  private static RangeSet<Instant> ranges(String text) {
    RangeSet<Instant> times = TreeRangeSet.create();
    Splitter.on(' ')
        .withKeyValueSeparator('/')
        .split(text)
        .forEach(
            (from, until) ->
                times.add(
                    Range.closedOpen(
                        Instant.ofEpochSecond(Long.parseLong(from)),
                        Instant.ofEpochSecond(Long.parseLong(until)))));
    return times;
  }

  @Override
  public synchronized void close() {
    database.close();
  }
}
