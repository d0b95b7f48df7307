package org.sepia.inputpeer.internal.daemon.journal;

import com.google.common.collect.Lists;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.store.Span;

/**
 * What an input peer did about each window, and what became of it. Entries are only added, though a
 * key may be erased from one.
 */
public final class AuditLog {
  static final String SCHEMA =
      """
      CREATE TABLE audit (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, starts INTEGER NOT NULL, data TEXT NOT NULL,
        edition INTEGER NOT NULL, action TEXT NOT NULL, submission TEXT, detail TEXT NOT NULL);
      CREATE INDEX audit_by_window ON audit (starts);
      CREATE TABLE answers (
        submission TEXT, privacy_peer TEXT, refusal TEXT,
        PRIMARY KEY (submission, privacy_peer)) WITHOUT ROWID;
      """;

  /** Part of the journal's second schema. */
  static final String SCHEMA_2 =
      "CREATE TABLE clipping (job TEXT PRIMARY KEY, time INTEGER NOT NULL, detail TEXT NOT NULL) WITHOUT ROWID;"
          + "CREATE INDEX audit_alarms ON audit (time) WHERE action = 'alarm';";

  /**
   * One decision.
   *
   * @param action {@code submitted}, {@code abstained}, {@code question} where somebody asked one,
   *     {@code alarm}, {@code forgot} or {@code accepted}
   * @param detail what was submitted, or why nothing was; it describes private data
   */
  public record Entry(
      Instant time,
      Instant window,
      String data,
      int edition,
      String action,
      @Nullable UUID submission,
      String detail) {}

  /**
   * The privacy peers that hold a submission, and those that will not take it, with their reason.
   */
  public record Answers(List<String> receipts, Map<String, String> refusals) {
    public static final Answers NONE = new Answers(List.of(), Map.of());
  }

  private final Database database;

  AuditLog(Database database) {
    this.database = database;
  }

  void add(Instant now, Batch batch, String action, @Nullable UUID submission, String detail) {
    database.update(
        "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        now.getEpochSecond(),
        batch.start().getEpochSecond(),
        batch.group(),
        batch.edition().number(),
        action,
        submission == null ? null : submission.toString(),
        detail);
  }

  /** Notes that a privacy peer reports a failed check, and says whether that is news. */
  public boolean alarm(Batch batch, String witness, Instant now) {
    boolean isNew =
        !database.exists(
            "SELECT 1 FROM audit WHERE starts = ? AND data = ? AND action = 'alarm'",
            batch.start().getEpochSecond(),
            batch.group());
    if (isNew) {
      add(
          now,
          batch,
          "alarm",
          null,
          witness
              + " reports that a check between the privacy peers failed. One of them cheats or is faulty, and the check does not say which.");
    }
    return isNew;
  }

  /** The alarms since some time, the latest first. */
  public List<Entry> alarms(Instant since) {
    return database.query(
        "SELECT time, starts, data, edition, action, submission, detail FROM audit WHERE action = 'alarm' AND time > ? ORDER BY time DESC",
        AuditLog::entry,
        since.getEpochSecond());
  }

  /** Records that a key was erased, and not which. */
  public void forgot(Instant now, int edition, String detail) {
    note(now, edition, "forgot", detail);
  }

  /** Records that the operator accepted an edition. */
  public void accepted(Instant now, int edition, String detail) {
    note(now, edition, "accepted", detail);
  }

  /** An entry that is about no window. */
  private void note(Instant now, int edition, String action, String detail) {
    database.update(
        "INSERT INTO audit VALUES (NULL, ?1, ?1, '-', ?2, ?3, NULL, ?4)",
        now.getEpochSecond(),
        edition,
        action,
        detail);
  }

  /** A reason for abstaining may quote the data. Returns how many did. */
  int erase(KeyMatcher key) {
    int count = 0;
    for (String text : key.isNumber() ? Set.<String>of() : key.spellings()) {
      Pattern whole = Pattern.compile("(?<![\\w.-])" + Pattern.quote(text) + "(?![\\w-]|\\.\\w)");
      for (Map.Entry<Long, String> entry :
          database.query(
              "SELECT id, detail FROM audit WHERE instr(detail, ?)",
              row -> Map.entry(row.getLong(1), row.getString(2)),
              text)) {
        String erased = whole.matcher(entry.getValue()).replaceAll("[erased]");
        count +=
            database.update(
                "UPDATE audit SET detail = ?1 WHERE id = ?2 AND detail <> ?1",
                erased,
                entry.getKey());
      }
    }
    return count;
  }

  void clipped(String job, String detail, Instant now) {
    database.update("REPLACE INTO clipping VALUES (?, ?, ?)", job, now.getEpochSecond(), detail);
  }

  /** When a job's input was last clipped and by how much, if that was after some time. */
  public Optional<Map.Entry<Instant, String>> clipping(String job, Instant after) {
    return database.find(
        "SELECT time, detail FROM clipping WHERE job = ? AND time > ?",
        row -> Map.entry(Instant.ofEpochSecond(row.getLong(1)), row.getString(2)),
        job,
        after.getEpochSecond());
  }

  /** Notes a privacy peer's receipt, or else its refusal, which does not undo a receipt. */
  public void answered(UUID submission, String privacyPeer, @Nullable String refusal) {
    database.update(
        "INSERT INTO answers VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET refusal = ?3 WHERE refusal IS NOT NULL",
        submission.toString(),
        privacyPeer,
        refusal);
  }

  public Answers answers(UUID submission) {
    List<String> receipts = new ArrayList<>();
    Map<String, String> refusals = new TreeMap<>();
    for (var answer :
        database.query(
            "SELECT privacy_peer, refusal FROM answers WHERE submission = ? ORDER BY 1",
            row -> Map.entry(row.getString(1), Optional.ofNullable(row.getString(2))),
            submission.toString())) {
      String peer = answer.getKey();
      answer.getValue().ifPresentOrElse(why -> refusals.put(peer, why), () -> receipts.add(peer));
    }
    return new Answers(receipts, refusals);
  }

  /** The latest entries, oldest window first. */
  public List<Entry> list(Span span, int limit) {
    return Lists.reverse(
        database.query(
            """
            SELECT time, starts, data, edition, action, submission, detail FROM audit
            WHERE starts >= ? AND starts < ? ORDER BY starts DESC, id DESC LIMIT ?""",
            AuditLog::entry,
            span.since().getEpochSecond(),
            span.until().getEpochSecond(),
            limit));
  }

  private static Entry entry(ResultSet row) throws SQLException {
    return new Entry(
        Instant.ofEpochSecond(row.getLong(1)),
        Instant.ofEpochSecond(row.getLong(2)),
        row.getString(3),
        row.getInt(4),
        row.getString(5),
        row.getString(6) == null ? null : UUID.fromString(row.getString(6)),
        row.getString(7));
  }
}
