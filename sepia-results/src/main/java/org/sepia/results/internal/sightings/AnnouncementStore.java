package org.sepia.results.internal.sightings;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.Database;

/** What outputs have been told of sightings and anomalies, and what they have yet to take. */
public final class AnnouncementStore {
  /** Part of the journal's third schema. All that holds a key goes when its sighting does. */
  public static final String SCHEMA =
      """
      CREATE TABLE announcements (
        id INTEGER PRIMARY KEY AUTOINCREMENT, output TEXT NOT NULL, job TEXT NOT NULL,
        starts INTEGER NOT NULL, sighting INTEGER, json TEXT NOT NULL);
      CREATE INDEX announcements_in_order ON announcements (output, id);
      CREATE INDEX announcements_by_sighting ON announcements (sighting);
      CREATE TABLE announced_sightings (
        sighting INTEGER, output TEXT, expires INTEGER NOT NULL,
        PRIMARY KEY (sighting, output)) WITHOUT ROWID;
      CREATE TABLE announced_anomalies (
        output TEXT, job TEXT, json TEXT NOT NULL, PRIMARY KEY (output, job)) WITHOUT ROWID;
      CREATE TRIGGER announced_sighting_deleted AFTER DELETE ON sightings BEGIN
        DELETE FROM announcements WHERE sighting = old.id;
        DELETE FROM announced_sightings WHERE sighting = old.id; END;
      """;

  /** One announcement in an output's queue, and the result that gave rise to it. */
  public record Waiting(long id, String job, Instant window, String json) {}

  private final Database database;

  public AnnouncementStore(Database database) {
    this.database = database;
  }

  /**
   * Notes that an output knows of a result's keys until some time, and returns those of which it
   * did not know when the window began. Call it in one transaction with {@link #add}.
   */
  public List<Sighting> renew(
      String output, String job, Instant window, Instant end, int minPeers, Instant expires) {
    String revealed =
        """
         FROM sightings INDEXED BY sightings_by_time WHERE job = ?2 AND last >= ?4 AND EXISTS (
          SELECT 1 FROM sighting_windows
          WHERE sighting = id AND ends = ?4 AND starts = ?3 AND coalesce(peers, 1) >= ?5)
        """;
    long start = window.getEpochSecond();
    List<Sighting> unknown =
        database.query(
            "SELECT "
                + SightingStore.COLUMNS
                + revealed
                + """
                AND NOT EXISTS (
                  SELECT 1 FROM announced_sightings WHERE sighting = id AND output = ?1 AND expires > ?3)
                ORDER BY id""",
            SightingStore::sighting,
            output,
            job,
            start,
            end.getEpochSecond(),
            minPeers);
    database.update(
        "INSERT INTO announced_sightings SELECT id, ?1, ?6"
            + revealed
            + "ON CONFLICT DO UPDATE SET expires = max(expires, ?6)",
        output,
        job,
        start,
        end.getEpochSecond(),
        minPeers,
        expires.getEpochSecond());
    return unknown;
  }

  /** A job's anomalies of which an output knows the beginning and not the end, as a JSON array. */
  public String openAnomalies(String output, String job) {
    return database
        .find(
            "SELECT json FROM announced_anomalies WHERE output = ? AND job = ?",
            row -> row.getString(1),
            output,
            job)
        .orElse("[]");
  }

  public void setOpenAnomalies(String output, String job, String json) {
    database.update("REPLACE INTO announced_anomalies VALUES (?, ?, ?)", output, job, json);
  }

  /** Queues an announcement, with the key that it holds if there is one. */
  public void add(String output, String job, Instant window, @Nullable String key, String json) {
    database.update(
        """
        INSERT INTO announcements VALUES (
          NULL, ?1, ?2, ?3, (SELECT id FROM sightings WHERE key = ?4 AND job = ?2), ?5)""",
        output,
        job,
        window.getEpochSecond(),
        key,
        json);
  }

  /** The oldest, all of one result, so that those which come later do not change a second try. */
  public List<Waiting> first(String output, int limit) {
    List<Waiting> oldest =
        database.query(
            "SELECT id, job, starts, json FROM announcements WHERE output = ? ORDER BY id LIMIT ?",
            row ->
                new Waiting(
                    row.getLong(1),
                    row.getString(2),
                    Instant.ofEpochSecond(row.getLong(3)),
                    row.getString(4)),
            output,
            limit);
    return oldest.stream()
        .takeWhile(
            one ->
                one.job().equals(oldest.get(0).job())
                    && one.window().equals(oldest.get(0).window()))
        .toList();
  }

  public int size(String output) {
    return database
        .query("SELECT count(*) FROM announcements WHERE output = ?", row -> row.getInt(1), output)
        .get(0);
  }

  public void removeUpTo(String output, Waiting last) {
    database.update("DELETE FROM announcements WHERE output = ? AND id <= ?", output, last.id());
  }
}
