package org.sepia.inputpeer.internal.daemon.journal;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.hash.HashCode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.daemon.internal.store.ShareStore;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.results.internal.history.HistoryStore;
import org.sepia.results.internal.history.ResultErasure;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.ResultStore;

/**
 * An input peer's part in each batch. Several processes may hold one journal, and it alone decides
 * whether a window may be shared: once, and only if no overlapping one was.
 */
public final class InputJournal extends ResultJournal implements AutoCloseable {
  private static final List<String> SCHEMA =
      List.of(
          """
          CREATE TABLE batches (
            starts INTEGER, data TEXT, edition TEXT, ends INTEGER NOT NULL, submission TEXT,
            ended INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (starts, data, edition)) WITHOUT ROWID;
          CREATE INDEX batches_shared ON batches (ends) WHERE submission IS NOT NULL;
          CREATE INDEX batches_open ON batches (starts) WHERE ended = 0;
          CREATE TABLE origin (started INTEGER NOT NULL);
          """
              + AuditLog.SCHEMA
              + ResultJournal.SCHEMA,
          HistoryStore.SCHEMA_2 + PadStore.SCHEMA + QuestionLog.SCHEMA + AuditLog.SCHEMA_2,
          ResultJournal.SCHEMA_3,
          PrivacyBudget.SCHEMA);

  /** More than any period, that of a local run included. */
  private static final Duration LONGEST_PERIOD = Duration.ofDays(366);

  private static final String THE_BATCH = " WHERE starts = ? AND data = ? AND edition = ?";

  /**
   * What was decided about a batch.
   *
   * @param submission null if the peer abstained
   * @param ended whether every job's conclusion has been stored and acted on
   */
  public record Part(@Nullable UUID submission, boolean ended) {}

  private final Database database;
  private final ShareStore shares;
  private final AuditLog audit;
  private final PadStore pads;
  private final QuestionLog questions;
  private final PrivacyBudget budget;
  private final boolean keepsResults;

  /** In a database, which it will close, and with the shares in a state folder. */
  public InputJournal(Database database, Path state) {
    this(database, new ShareFiles(state), true);
  }

  /** One in memory, for a local federation. It keeps results only if somebody will read them. */
  public static InputJournal inMemory(ShareStore shares, boolean keepsResults) {
    return new InputJournal(Database.inMemory(), shares, keepsResults);
  }

  private InputJournal(Database database, ShareStore shares, boolean keepsResults) {
    super(database);
    database.migrate("SEPI", SCHEMA);
    this.database = database;
    this.shares = shares;
    this.keepsResults = keepsResults;
    audit = new AuditLog(database);
    pads = new PadStore(database);
    questions = new QuestionLog(database, audit);
    budget = new PrivacyBudget(database);
    backfillSightings();
  }

  /** Where a state folder keeps the database. */
  public static Path file(Path state) {
    return Database.journal(state, Role.INPUT_PEER);
  }

  public static InputJournal open(Path state) {
    Database database = Database.open(file(PrivateFiles.folder(state)));
    try {
      return new InputJournal(database, state);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  @Override
  @CanIgnoreReturnValue
  public boolean conclude(Conclusion conclusion) {
    return !keepsResults || super.conclude(conclusion);
  }

  /** Whether a late result would be stored. */
  public boolean lacksResult(String job, Batch batch) {
    return keepsResults && !results().hasResult(job, batch.start());
  }

  public ShareStore shares() {
    return shares;
  }

  public PadStore pads() {
    return pads;
  }

  /** Deletes the shares, pads and own values whose time is up. */
  public void expire(Instant now) {
    shares.expire(now);
    history().expire(now);
    pads.expire(now);
    questions.expire(now);
  }

  public QuestionLog questions() {
    return questions;
  }

  public PrivacyBudget budget() {
    return budget;
  }

  /**
   * Charges each approved job that this peer may have shared without the journal knowing; see
   * {@link PrivacyBudget}.
   */
  public void presumeCharges(
      Editions editions, String self, Predicate<JobTerms> approved, Instant now) {

    // A window that is still open may be shared late, and its period reaches further back.
    Instant earliest = now.minus(editions.longest(Batch::expiry));
    Instant since = Comparators.max(budget.periodBefore(earliest), firstStart(now));
    database.transaction(
        () -> {
          for (Batch batch : editions.ending(since, now)) {
            List<JobTerms> noisy =
                batch.terms().jobs().stream().filter(job -> job.layout().isNoisy()).toList();
            if (!noisy.isEmpty()
                && batch.inputPeers().contains(self)
                && part(batch)
                    .filter(part -> part.ended() || part.submission() != null)
                    .isEmpty()) {
              budget.presume(batch, noisy.stream().filter(approved).toList());
            }
          }
        });
  }

  /**
   * Erases a key wherever the journal has it, and leaves no copy in its files.
   *
   * @return by the place, how many entries went
   */
  public Map<String, Integer> erase(KeyMatcher key, Path resultFiles) {
    Map<String, Integer> counts =
        new LinkedHashMap<>(new ResultErasure(database, key).run(resultFiles));
    counts.put("questions", questions.erase(key));
    counts.put("audit_log", audit.erase(key));
    database.truncateLog();
    return counts;
  }

  public AuditLog audit() {
    return audit;
  }

  /** A number that changes whenever another process has written. */
  public long version() {
    return database.query("PRAGMA data_version", row -> row.getLong(1)).get(0);
  }

  /** When a node first ran on this journal, which may be now. */
  public Instant firstStart(Instant now) {
    database.update(
        "INSERT INTO origin SELECT ? WHERE NOT EXISTS (SELECT 1 FROM origin)",
        now.getEpochSecond());
    return Instant.ofEpochSecond(
        database.query("SELECT started FROM origin", row -> row.getLong(1)).get(0));
  }

  /**
   * Takes back what a clock that was ahead decided about windows that have yet to end, and returns
   * the failures that are gone. A submission stays, as its shares may have been sent.
   */
  public List<ResultStore.Entry> rewind(Instant now) {
    long time = now.getEpochSecond();
    List<ResultStore.Entry> failures = new ArrayList<>();
    database.transaction(
        () -> {
          database.update("UPDATE origin SET started = ?1 WHERE started > ?1", time);
          database.update("DELETE FROM batches WHERE ends > ? AND submission IS NULL", time);
          database.update("UPDATE batches SET ended = 0 WHERE ends > ? AND ended = 1", time);
          failures.addAll(retractFailures(now));
        });
    return failures;
  }

  public Optional<Part> part(Batch batch) {
    return database.find(
        "SELECT submission, ended FROM batches" + THE_BATCH,
        row ->
            new Part(
                row.getString(1) == null ? null : UUID.fromString(row.getString(1)),
                row.getBoolean(2)),
        key(batch));
  }

  /** Whether shares of the batch have been journalled, so that no other input can be. */
  public boolean isSubmitted(Batch batch) {
    return part(batch).map(Part::submission).isPresent();
  }

  /** The batches that have a part and have not ended, however old. */
  public List<BatchId> unended() {
    return database.query(
        "SELECT starts, data, edition FROM batches WHERE ended = 0", InputJournal::id);
  }

  /**
   * The submitted batch, this one included, that rules this one out: one of its group, or a window
   * of any data source under another edition, where the same traffic may go by another name.
   */
  public Optional<BatchId> overlap(Batch batch) {
    return submittedIn(Range.closedOpen(batch.start(), batch.end())).stream()
        .filter(
            other ->
                other.data().equals(batch.group())
                    || (batch.kind() == JobGroup.Kind.WINDOW
                        && JobGroup.isOfWindows(other.data())
                        && !other.edition().equals(batch.edition().digest())))
        .findAny();
  }

  /** The submitted batches whose periods meet a span. */
  public List<BatchId> submittedIn(Range<Instant> span) {
    long until = span.upperEndpoint().getEpochSecond();
    return database.query(
        "SELECT starts, data, edition FROM batches INDEXED BY batches_shared WHERE submission IS NOT NULL AND ends > ? AND ends < ? AND starts < ?",
        InputJournal::id,
        span.lowerEndpoint().getEpochSecond(),
        until + LONGEST_PERIOD.toSeconds(),
        until);
  }

  /**
   * Puts a sharing on disk, unless its batch has ended, has an {@link #overlap} or is over the
   * budget.
   */
  public void submit(Sharing sharing, Instant now) {
    Batch batch = sharing.batch();
    database.transaction(
        () -> {
          if (overlap(batch).isPresent()
              || part(batch).filter(Part::ended).isPresent()
              || !budget.spend(sharing)) {
            return;
          }
          // Under the database's lock, any files here are from an attempt that was never sent.
          shares.delete(batch);
          List<String> privacyPeers = batch.edition().privacyPeers();
          for (int i = 0; i < privacyPeers.size(); i++) {
            if (!SubmissionId.withheldFrom(sharing.id(), batch.edition())
                .contains(privacyPeers.get(i))) {
              shares.write(batch, privacyPeers.get(i), sharing.id(), sharing.shares().get(i));
            }
          }
          pads.keep(sharing);
          sharing.clipped().forEach((job, detail) -> audit.clipped(job, detail, now));
          if (keepsResults) {
            sharing.locals().forEach((job, value) -> history().keep(batch, job, value));
          }
          record(batch, sharing.id(), sharing.account(), now);
        });
  }

  /** Notes that nothing is submitted, unless something is decided. A submission may follow. */
  public void abstain(Batch batch, String why, Instant now) {
    database.transaction(
        () -> {
          if (part(batch).isEmpty()) {
            record(batch, null, why, now);
          }
        });
  }

  /** Closes a batch; if nothing was decided, the peer has abstained for this reason. */
  public void end(Batch batch, String why, Instant now) {
    database.transaction(
        () -> {
          abstain(batch, why, now);
          // Another edition's may lie there too. Any that no batch claims are a lost journal's.
          if (overlap(batch).orElse(batch.id()).equals(batch.id())) {
            shares.delete(batch);
          }
          database.update("UPDATE batches SET ended = 1" + THE_BATCH, key(batch));
        });
  }

  private void record(Batch batch, @Nullable UUID submission, String detail, Instant now) {
    database.update(
        "REPLACE INTO batches VALUES (?, ?, ?, ?, ?, 0)",
        batch.start().getEpochSecond(),
        batch.group(),
        batch.edition().digest().toString(),
        batch.end().getEpochSecond(),
        submission == null ? null : submission.toString());
    audit.add(now, batch, submission == null ? "abstained" : "submitted", submission, detail);
  }

  private static Object[] key(Batch batch) {
    return new Object[] {
      batch.start().getEpochSecond(), batch.group(), batch.edition().digest().toString()
    };
  }

  private static BatchId id(ResultSet row) throws SQLException {
    return new BatchId(
        Instant.ofEpochSecond(row.getLong(1)),
        row.getString(2),
        HashCode.fromString(row.getString(3)));
  }

  @Override
  public void close() {
    database.close();
  }
}
