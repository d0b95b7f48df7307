package org.sepia.results.internal.sightings;

import com.google.common.collect.Range;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.daemon.internal.store.Database;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.Tlp;

/**
 * The keys that jobs have revealed. Windows may be added in any order. A key's text is in one
 * column, and what else is known of it goes with that row.
 */
public final class SightingStore {
  /** Part of the journal's third schema. Times are seconds, but {@code modified} milliseconds. */
  public static final String SCHEMA =
      """
      CREATE TABLE sightings (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL, job TEXT NOT NULL, low TEXT, high TEXT,
        first INTEGER NOT NULL, last INTEGER NOT NULL, windows INTEGER NOT NULL, peers INTEGER,
        ours INTEGER NOT NULL, tlp TEXT NOT NULL, created INTEGER NOT NULL,
        modified INTEGER NOT NULL, UNIQUE (key, job));
      CREATE INDEX sightings_by_time ON sightings (last);
      CREATE TABLE sighting_windows (
        sighting INTEGER, ends INTEGER, starts INTEGER, peers INTEGER,
        PRIMARY KEY (sighting, ends, starts)) WITHOUT ROWID;
      CREATE TRIGGER sighting_deleted AFTER DELETE ON sightings BEGIN
        DELETE FROM sighting_windows WHERE sighting = old.id; END;
      ALTER TABLE results ADD COLUMN sighted INTEGER NOT NULL DEFAULT 0;
      CREATE INDEX results_unsighted ON results (job, starts) WHERE sighted = 0 AND reason IS NULL;
      """;

  static final String COLUMNS =
      "job, key, first, last, windows, peers, ours, tlp, created, modified";

  /** The values of the column {@code ours}, of which the larger prevails. */
  private static final int NOT_OURS = 0;

  private static final int PERHAPS_OURS = 1;
  private static final int OURS = 2;

  private static final int PAGE = 50_000;

  /**
   * A key in one window.
   *
   * @param ours null if we have no input to look it up in
   */
  public record Seen(String key, @Nullable Integer peers, @Nullable Boolean ours) {}

  /**
   * A sighting that counts for an output.
   *
   * @param since the end of the latest window in which enough members reported it
   */
  public record Recent(Sighting sighting, Instant since) {}

  private final Database database;

  public SightingStore(Database database) {
    this.database = database;
  }

  /** Adds the keys of a stored result, unless they have been. Call it within a transaction. */
  public void add(String job, Instant window, Tlp tlp, List<Seen> keys) {
    long start = window.getEpochSecond();
    List<Long> end =
        database.query(
            "UPDATE results SET sighted = 1 WHERE job = ? AND starts = ? AND sighted = 0 RETURNING ends",
            row -> row.getLong(1),
            job,
            start);
    Set<String> added = new HashSet<>();
    for (Seen seen : keys) {
      if (!end.isEmpty() && added.add(seen.key())) { // a plug-in may have two rows for one key
        add(job, start, end.get(0), tlp, seen);
      }
    }
  }

  private void add(String job, long start, long end, Tlp tlp, Seen seen) {
    Optional<Range<String>> place = TypedKey.of(seen.key()).place();
    List<Long> id =
        database.query(
            """
            INSERT INTO sightings VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, 1, ?7, ?8, ?9, ?6, ?6 * 1000)
            ON CONFLICT (key, job) DO UPDATE SET
              first = min(first, ?5), last = max(last, ?6), windows = windows + 1,
              peers = coalesce(max(peers, ?7), peers, ?7), ours = max(ours, ?8),
              tlp = iif(?6 > last, ?9, tlp), modified = max(modified + 1, ?6 * 1000)
            RETURNING id""",
            row -> row.getLong(1),
            seen.key(),
            job,
            place.map(Range::lowerEndpoint).orElse(null),
            place.map(Range::upperEndpoint).orElse(null),
            start,
            end,
            seen.peers(),
            seen.ours() == null ? PERHAPS_OURS : seen.ours() ? OURS : NOT_OURS,
            tlp.name());
    database.update(
        "REPLACE INTO sighting_windows VALUES (?, ?, ?, ?)", id.get(0), end, start, seen.peers());
  }

  /** Some of a job's results whose keys have yet to be added, as an earlier release stored them. */
  public List<Instant> unsighted(String job, int limit) {
    return database.query(
        """
        SELECT starts FROM results INDEXED BY results_unsighted
        WHERE job = ? AND sighted = 0 AND reason IS NULL ORDER BY starts LIMIT ?""",
        row -> Instant.ofEpochSecond(row.getLong(1)),
        job,
        limit);
  }

  /**
   * Those that were revealed in a span, the latest and most widely seen first.
   *
   * @param wanted null for all; or a key in any spelling, where an address or a prefix finds all
   *     that overlaps it and a domain all that is in or below it
   */
  public List<Sighting> search(
      @Nullable String wanted, @Nullable String job, Span span, int limit) {
    String respelled = wanted == null ? null : Indicator.of(wanted).text();
    Optional<Range<String>> place =
        Optional.ofNullable(respelled)
            .map(TypedKey::of)
            .filter(key -> key.kind() != TypedKey.Kind.URL && key.port() == null)
            .flatMap(TypedKey::place);
    return database.query(
        """
        SELECT %s FROM sightings
        WHERE (?1 IS NULL OR key IN (?1, ?2) OR (high >= ?3 AND low <= ?4 || '~'))
          AND (?5 IS NULL OR job = ?5) AND last > ?6 AND first < ?7
          AND ((first >= ?6 AND last <= ?7) OR EXISTS (
            SELECT 1 FROM sighting_windows
            WHERE sighting = id AND ends > ?6 AND starts >= ?6 AND starts < ?7))
        ORDER BY last DESC, peers DESC, windows DESC, key, job LIMIT ?8"""
            .formatted(COLUMNS),
        SightingStore::sighting,
        wanted,
        respelled,
        place.map(Range::lowerEndpoint).orElse(null),
        place.map(Range::upperEndpoint).orElse(null),
        job,
        span.since().getEpochSecond(),
        span.until().getEpochSecond(),
        limit);
  }

  /** Whether the window that starts then revealed it. */
  public boolean isIn(Sighting sighting, Instant window) {
    return database.exists(
        """
            SELECT 1 FROM sightings JOIN sighting_windows ON sighting = id
            WHERE key = ?1 AND job = ?2 AND starts = ?3
              AND ends = (SELECT ends FROM results WHERE job = ?2 AND starts = ?3)""",
        sighting.key(),
        sighting.job(),
        window.getEpochSecond());
  }

  /**
   * Those of some jobs that enough members reported in a window that ended after one time and began
   * before another, the latest first. A key whose members are not revealed has one. They are read
   * as the stream needs them.
   */
  public Stream<Recent> recent(List<String> jobs, int minPeers, Instant after, Instant now) {
    IntFunction<List<Recent>> page =
        offset ->
            database.query(
                """
                SELECT %s, (
                  SELECT ends FROM sighting_windows
                  WHERE sighting = id AND ends > ?1 AND starts < ?2 AND coalesce(peers, 1) >= ?3
                  ORDER BY ends DESC LIMIT 1) AS since
                FROM sightings INDEXED BY sightings_by_time
                WHERE last > ?1 AND job IN (SELECT value FROM json_each(?4)) AND since IS NOT NULL
                ORDER BY since DESC, peers DESC, id LIMIT ?5 OFFSET ?6"""
                    .formatted(COLUMNS),
                row -> new Recent(sighting(row), Instant.ofEpochSecond(row.getLong("since"))),
                after.getEpochSecond(),
                now.getEpochSecond(),
                minPeers,
                Json.line(jobs),
                PAGE,
                offset);
    return IntStream.iterate(0, offset -> offset + PAGE)
        .mapToObj(page)
        .takeWhile(rows -> !rows.isEmpty())
        .flatMap(List::stream);
  }

  static Sighting sighting(ResultSet row) throws SQLException {
    return new Sighting(
        row.getString(1),
        row.getString(2),
        Instant.ofEpochSecond(row.getLong(3)),
        Instant.ofEpochSecond(row.getLong(4)),
        row.getInt(5),
        row.getObject(6) == null ? null : row.getInt(6),
        row.getInt(7) == PERHAPS_OURS ? null : row.getInt(7) == OURS,
        Tlp.valueOf(row.getString(8)),
        Instant.ofEpochSecond(row.getLong(9)),
        Instant.ofEpochMilli(row.getLong(10)));
  }

  /** Deletes the windows from before then, and the keys that have no other. Totals stay. */
  public void forget(Instant before) {
    long time = before.getEpochSecond();
    database.update("DELETE FROM sightings WHERE last <= ?", time);
    database.update(
        """
        DELETE FROM sighting_windows
        WHERE sighting IN (SELECT id FROM sightings WHERE first < ?1) AND ends <= ?1""",
        time);
  }

  /** Deletes a key's sightings in every job, and what outputs have yet to be told of them. */
  public void erase(String key) {
    database.update("DELETE FROM sightings WHERE key = ?", key);
  }
}
