package org.sepia.results.internal.store;

import java.time.Instant;
import java.util.Optional;
import org.sepia.daemon.internal.store.Database;

/** For each output, the conclusions that it has yet to take, oldest first. */
public final class PendingOutputs {
  public static final String SCHEMA =
      """
      CREATE TABLE pending (
        id INTEGER PRIMARY KEY AUTOINCREMENT, output TEXT NOT NULL, job TEXT NOT NULL,
        starts INTEGER NOT NULL, UNIQUE (output, job, starts));
      CREATE INDEX pending_in_order ON pending (output, id);
      CREATE INDEX pending_by_window ON pending (starts);
      """;

  /** A conclusion's place in the queue. One that replaces it gets a new place. */
  public record Item(long id, String job, Instant window) {}

  private final Database database;

  public PendingOutputs(Database database) {
    this.database = database;
  }

  public void add(String output, String job, Instant window) {
    database.update(
        "REPLACE INTO pending VALUES (NULL, ?, ?, ?)", output, job, window.getEpochSecond());
  }

  public Optional<Item> first(String output) {
    return database.find(
        "SELECT id, job, starts FROM pending WHERE output = ? ORDER BY id LIMIT 1",
        row -> new Item(row.getLong(1), row.getString(2), Instant.ofEpochSecond(row.getLong(3))),
        output);
  }

  public int size(String output) {
    return database
        .query("SELECT count(*) FROM pending WHERE output = ?", row -> row.getInt(1), output)
        .get(0);
  }

  public void remove(Item item) {
    database.update("DELETE FROM pending WHERE id = ?", item.id());
  }

  public void retract(String job, Instant window) {
    database.update(
        "DELETE FROM pending WHERE job = ? AND starts = ?", job, window.getEpochSecond());
  }
}
