package org.sepia.inputpeer.internal.daemon.journal;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.sepia.daemon.internal.store.Database;
import org.sepia.internal.window.Pad;

/**
 * The pads under which a submission's private outputs come back. They outlive its shares: a peer
 * that was down can fetch its result for as long as the privacy peers keep it.
 */
public final class PadStore {
  /** Part of the journal's second schema. */
  static final String SCHEMA =
      """
      CREATE TABLE pads (
        submission TEXT, job TEXT, expires INTEGER NOT NULL, seed BLOB NOT NULL,
        PRIMARY KEY (submission, job)) WITHOUT ROWID;
      CREATE INDEX pads_by_expiry ON pads (expires);
      """;

  private final Database database;

  PadStore(Database database) {
    this.database = database;
  }

  void keep(Sharing sharing) {
    Instant expiry = sharing.batch().forgotten();
    sharing
        .pads()
        .forEach(
            (job, pad) ->
                database.update(
                    "INSERT INTO pads VALUES (?, ?, ?, ?)",
                    sharing.id().toString(),
                    job,
                    expiry.getEpochSecond(),
                    pad.seed()));
  }

  /** By job. */
  public Map<String, Pad> of(UUID submission) {
    return database
        .query(
            "SELECT job, seed FROM pads WHERE submission = ?",
            row -> Map.entry(row.getString(1), new Pad(row.getBytes(2))),
            submission.toString())
        .stream()
        .collect(toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Deletes those whose results nobody hands out any more. */
  public void expire(Instant now) {
    database.expire("pads", now);
  }
}
