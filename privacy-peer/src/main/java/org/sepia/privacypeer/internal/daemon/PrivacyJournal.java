package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.hash.HashCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.agreement.Admitted;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.consensus.DurableRaftState;

/** What a privacy peer must remember, shares aside. A failure is a {@link StorageException}. */
final class PrivacyJournal implements AutoCloseable {
  private static final List<String> SCHEMA =
      List.of(
          """
          CREATE TABLE memory (seal TEXT NOT NULL, fence INTEGER NOT NULL);
          INSERT INTO memory VALUES ('none', 0);
          CREATE TABLE batches (
            start INTEGER NOT NULL, data TEXT NOT NULL, edition TEXT NOT NULL,
            finish INTEGER NOT NULL, keep_until INTEGER NOT NULL,
            closed INTEGER NOT NULL DEFAULT 0, votes TEXT, ledger TEXT, obstacle TEXT,
            PRIMARY KEY (start, data));
          CREATE INDEX batches_by_finish ON batches (finish);
          CREATE INDEX batches_by_age ON batches (keep_until);
          CREATE TABLE submissions (
            start INTEGER NOT NULL, data TEXT NOT NULL, member TEXT NOT NULL, id TEXT NOT NULL,
            PRIMARY KEY (start, data, member));
          CREATE TABLE outcomes (
            start INTEGER NOT NULL, data TEXT NOT NULL, job TEXT NOT NULL, attempt INTEGER NOT NULL,
            multiplications INTEGER NOT NULL, rounds INTEGER NOT NULL, bytes INTEGER NOT NULL,
            outcome BLOB NOT NULL,
            PRIMARY KEY (start, data, job));
          """,
          """
          CREATE TABLE questions (
            start INTEGER NOT NULL, data TEXT NOT NULL, signature BLOB NOT NULL, PRIMARY KEY (start, data));
          ALTER TABLE batches ADD COLUMN confirmed TEXT;
          ALTER TABLE batches ADD COLUMN admitted TEXT;
          ALTER TABLE batches ADD COLUMN alarm INTEGER;
          CREATE INDEX batches_by_alarm ON batches (alarm) WHERE alarm NOT NULL;
          """);

  private static final String THIS_BATCH = " WHERE start = ? AND data = ?";

  /**
   * How a batch ended here.
   *
   * @param obstacle why the ledger's open jobs have no result, or null if it is final
   */
  record Conclusion(Ledger ledger, @Nullable String obstacle) {}

  /** An outcome that this peer helped to compute. */
  record Computed(String job, int attempt, PeerMessage.Report report) {}

  private final Database database;

  PrivacyJournal(Database database) {
    this.database = database;
    database.migrate("SEPP", SCHEMA);
  }

  /** See {@link RestoreDetector}. */
  String seal() {
    return database.query("SELECT seal FROM memory", row -> row.getString(1)).get(0);
  }

  void seal(String seal) {
    database.update("UPDATE memory SET seal = ?", seal);
  }

  /** Of windows that ended by this time, the journal may have forgotten something. */
  Instant fence() {
    return Instant.ofEpochSecond(
        database.query("SELECT fence FROM memory", row -> row.getLong(1)).get(0));
  }

  void raiseFence(Instant time) {
    database.update("UPDATE memory SET fence = max(fence, ?)", time.getEpochSecond());
  }

  /**
   * Whether it has taken part in a window that overlaps under another edition, which may have
   * renamed the data. Longer periods reach across editions, so each is held only to itself.
   */
  boolean conflicts(Batch batch) {
    return !(batch.kind() == JobGroup.Kind.WINDOW
            ? database.query(
                "SELECT 1 FROM batches INDEXED BY batches_by_finish WHERE finish > ? AND start < ? AND edition != ? AND data NOT LIKE '%@%'",
                row -> true, start(batch), batch.end().getEpochSecond(), edition(batch))
            : database.query(
                "SELECT 1 FROM batches" + THIS_BATCH + " AND edition != ?",
                row -> true,
                start(batch),
                batch.group(),
                edition(batch)))
        .isEmpty();
  }

  /** Notes a question with its asker's signature. */
  void add(Batch question, byte[] signature) {
    change(
        question,
        () ->
            database.update(
                "INSERT OR IGNORE INTO questions VALUES (?, ?, ?)",
                start(question),
                question.group(),
                signature));
  }

  /** The calls for the latest so many questions, newest first. */
  List<PeerMessage.Call> calls(int most) {
    return database.query(
        "SELECT start, data, edition, signature FROM questions JOIN batches USING (start, data) ORDER BY start DESC LIMIT ?",
        row -> new PeerMessage.Call(batchId(row), row.getBytes(4)),
        most);
  }

  Optional<PeerMessage.Call> call(Batch question) {
    return database.find(
        "SELECT signature FROM questions" + THIS_BATCH,
        row -> new PeerMessage.Call(question.id(), row.getBytes(1)),
        start(question),
        question.group());
  }

  /** How many questions the asker of this one has put to its job in the 24 hours before. */
  int questionsBefore(Batch question) {
    return database
        .query(
            "SELECT count(*) FROM questions WHERE start > ? AND data = ?",
            row -> row.getInt(1),
            question.start().minus(Duration.ofDays(1)).getEpochSecond(),
            question.group())
        .get(0);
  }

  NavigableMap<String, UUID> submissions(Batch batch) {
    return ImmutableSortedMap.copyOf(
        database.query(
            "SELECT member, id FROM submissions" + THIS_BATCH,
            row -> Map.entry(row.getString(1), UUID.fromString(row.getString(2))),
            start(batch),
            batch.group()));
  }

  void add(Batch batch, String member, UUID id) {
    change(
        batch,
        () ->
            database.update(
                "INSERT OR REPLACE INTO submissions VALUES (?, ?, ?, ?)",
                start(batch),
                batch.group(),
                member,
                id.toString()));
  }

  boolean isClosed(Batch batch) {
    return database.exists(
        "SELECT 1 FROM batches" + THIS_BATCH + " AND closed", start(batch), batch.group());
  }

  void markClosed(Batch batch) {
    change(
        batch,
        () ->
            database.update(
                "UPDATE batches SET closed = 1" + THIS_BATCH, start(batch), batch.group()));
  }

  /** A column of the batch's that holds a record. */
  private <T> Optional<T> read(Batch batch, String column, Class<T> type) {
    return database.find(
        "SELECT " + column + " FROM batches" + THIS_BATCH + " AND " + column + " NOT NULL",
        row -> RecordJson.read(row.getString(1), type),
        start(batch),
        batch.group());
  }

  private void write(Batch batch, String column, Object record) {
    change(
        batch,
        () ->
            database.update(
                "UPDATE batches SET " + column + " = ?" + THIS_BATCH,
                RecordJson.write(record),
                start(batch),
                batch.group()));
  }

  /** Under active security, the last ledger that this peer took up. */
  Ledger confirmed(Batch batch) {
    return read(batch, "confirmed", Ledger.class).orElse(Ledger.BLANK);
  }

  void confirm(Batch batch, Ledger ledger) {
    write(batch, "confirmed", ledger);
  }

  Optional<Admitted> admitted(Batch batch) {
    return read(batch, "admitted", Admitted.class);
  }

  void save(Batch batch, Admitted admitted) {
    write(batch, "admitted", admitted);
  }

  void raiseAlarm(Batch batch, Instant now) {
    write(batch, "alarm", now.getEpochSecond());
  }

  boolean hasAlarm(Batch batch) {
    return batch.edition().isActive() && read(batch, "alarm", Long.class).isPresent();
  }

  /** The batches with an alarm since some time, the latest first. */
  List<BatchId> alarms(Instant since) {
    return database.query(
        "SELECT start, data, edition FROM batches WHERE alarm > ? ORDER BY alarm DESC",
        PrivacyJournal::batchId,
        since.getEpochSecond());
  }

  DurableRaftState votes(Batch batch) {
    return read(batch, "votes", DurableRaftState.class).orElse(DurableRaftState.NONE);
  }

  void save(Batch batch, DurableRaftState votes) {
    write(batch, "votes", votes);
  }

  boolean hasOutcomes() {
    return database.exists("SELECT 1 FROM outcomes LIMIT 1");
  }

  List<Computed> outcomes(Batch batch) {
    return database.query(
        "SELECT job, attempt, outcome, multiplications, rounds, bytes FROM outcomes" + THIS_BATCH,
        row ->
            new Computed(
                row.getString(1),
                row.getInt(2),
                new PeerMessage.Report(
                    row.getBytes(3), new Cost(row.getLong(4), row.getLong(5), row.getLong(6)))),
        start(batch),
        batch.group());
  }

  void save(Batch batch, int attempt, Map<String, PeerMessage.Report> reports) {
    change(
        batch,
        () ->
            reports.forEach(
                (job, report) ->
                    database.update(
                        "INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                        start(batch),
                        batch.group(),
                        job,
                        attempt,
                        report.cost().multiplications(),
                        report.cost().rounds(),
                        report.cost().bytes(),
                        report.outcome())));
  }

  Optional<Conclusion> conclusion(Batch batch) {
    return database.find(
        "SELECT ledger, obstacle FROM batches"
            + THIS_BATCH
            + " AND edition = ? AND ledger NOT NULL",
        row -> new Conclusion(RecordJson.read(row.getString(1), Ledger.class), row.getString(2)),
        start(batch),
        batch.group(),
        edition(batch));
  }

  void conclude(Batch batch, Conclusion conclusion) {
    change(
        batch,
        () -> {
          database.update(
              "UPDATE batches SET votes = iif(votes IS NULL, NULL, ''), ledger = ?, obstacle = ?"
                  + THIS_BATCH,
              RecordJson.write(conclusion.ledger()),
              conclusion.obstacle(),
              start(batch),
              batch.group());
          database.update("DELETE FROM submissions" + THIS_BATCH, start(batch), batch.group());
        });
  }

  /**
   * Forgets the windows that it only closed and gave up while its clock was ahead, as they are yet
   * to come.
   */
  void retract(Instant now) {
    database.update(
        "DELETE FROM batches WHERE finish > ? AND votes IS NULL AND confirmed IS NULL AND (ledger IS NULL OR obstacle NOT NULL) AND (start, data) NOT IN (SELECT start, data FROM submissions UNION SELECT start, data FROM questions)",
        now.getEpochSecond());
  }

  /** Forgets what need no longer be kept, and fences it off in case the clock goes back. */
  void prune(Instant now) {
    long time = now.getEpochSecond();
    long last =
        database
            .query(
                "SELECT max(finish) FROM batches INDEXED BY batches_by_age WHERE keep_until < ?",
                row -> row.getLong(1),
                time)
            .get(0);
    if (last > 0) {
      database.transaction(
          () -> {
            raiseFence(Instant.ofEpochSecond(last));
            for (String table : List.of("outcomes", "submissions", "questions", "batches")) {
              database.update(
                  "DELETE FROM "
                      + table
                      + " WHERE (start, data) IN (SELECT start, data FROM batches WHERE keep_until < ?)",
                  time);
            }
          });
    }
  }

  private void change(Batch batch, Runnable changes) {
    Instant keepUntil = Comparators.max(batch.expiry(), batch.forgotten());
    database.transaction(
        () -> {
          database.update(
              "INSERT OR IGNORE INTO batches (start, data, edition, finish, keep_until) VALUES (?, ?, ?, ?, ?)",
              start(batch),
              batch.group(),
              edition(batch),
              batch.due().getEpochSecond(),
              keepUntil.getEpochSecond());
          changes.run();
        });
  }

  /** From a row that begins with its start, data and edition. */
  private static BatchId batchId(ResultSet row) throws SQLException {
    return new BatchId(
        Instant.ofEpochSecond(row.getLong(1)),
        row.getString(2),
        HashCode.fromString(row.getString(3)));
  }

  private static long start(Batch batch) {
    return batch.start().getEpochSecond();
  }

  private static String edition(Batch batch) {
    return batch.edition().digest().toString();
  }

  @Override
  public void close() {
    database.close();
  }
}
