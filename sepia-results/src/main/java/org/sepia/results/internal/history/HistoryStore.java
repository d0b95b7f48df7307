package org.sepia.results.internal.history;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.history.Eras.Era;
import org.sepia.results.internal.history.WindowValues.StoredSnapshot;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.TypedResult;

/** Each job's series and snapshots, made as its windows end. No old result is ever decoded. */
public final class HistoryStore {
  /** A step of the journal's schema, whose version covers the blobs' formats too. */
  public static final String SCHEMA =
      """
      CREATE TABLE eras (
        id INTEGER PRIMARY KEY, job TEXT NOT NULL, terms TEXT NOT NULL, followed TEXT NOT NULL,
        UNIQUE (job, terms));
      CREATE TABLE rosters (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);
      CREATE TABLE blocks (
        era INTEGER NOT NULL, starts INTEGER NOT NULL, ends INTEGER NOT NULL, block BLOB NOT NULL,
        UNIQUE (era, starts));
      CREATE TABLE snapshots (
        job TEXT NOT NULL, starts INTEGER NOT NULL, size INTEGER NOT NULL, json TEXT NOT NULL,
        UNIQUE (job, starts));
      CREATE TABLE locals (
        job TEXT NOT NULL, starts INTEGER NOT NULL, edition INTEGER NOT NULL,
        expires INTEGER NOT NULL, json TEXT NOT NULL, UNIQUE (job, starts));
      """;

  /** The second step: an era names its series, and its terms have a shape. */
  public static final String SCHEMA_2 = "ALTER TABLE eras ADD COLUMN series TEXT;";

  /** A history has each job's latest snapshots: a week's of five minutes, if they are small. */
  private static final int MOST_SNAPSHOTS = 2016;

  private static final int MOST_ITEMS = 20_000;

  private final Database database;
  private final Eras eras;

  /** In a database that has both steps of the schema. */
  public HistoryStore(Database database) {
    this.database = database;
    eras = new Eras(database);
  }

  /** Holds our value until the window's conclusion is {@link #put}, or its shares expire. */
  public void keep(Batch batch, JobTerms job, LocalValue value) {
    database.update(
        "REPLACE INTO locals VALUES (?, ?, ?, ?, ?)",
        job.name(),
        batch.start().getEpochSecond(),
        batch.edition().number(),
        batch.expiry().getEpochSecond(),
        Json.line(value));
  }

  /** Deletes the values still held for windows whose shares have expired. */
  public void expire(Instant now) {
    database.expire("locals", now);
  }

  /** Adds a window, or replaces its failure. The journal calls it within a transaction. */
  WindowValues put(Conclusion conclusion) {
    Batch batch = conclusion.batch();
    String job = conclusion.job().name();
    long start = batch.start().getEpochSecond();
    StoredTerms terms = StoredTerms.of(batch.edition(), conclusion.job());
    TypedResult result = null;
    if (conclusion instanceof Conclusion.Computed computed) {
      Layout layout = computed.job().layout();
      result = TypedResult.of(layout.protocol(), layout.job(), computed.result().value());
      terms = terms.with(result.shape());
    }
    Optional<LocalValue> held =
        database.find(
            "SELECT json FROM locals WHERE job = ? AND starts = ? AND edition = ?",
            row -> Json.parse(row.getString(1), LocalValue.class),
            job,
            start,
            terms.edition());
    WindowValues values = new WindowValues(terms, result, held.orElse(null));
    Era era = eras.admit(values);
    List<String> names = WindowValues.names(terms, era.followed());
    long span = SeriesBlock.WINDOWS * terms.windowSeconds();
    long first = start - Math.floorMod(start, span);
    SeriesBlock block = block(era, first).orElseGet(SeriesBlock::empty);
    block.put(
        (int) ((start - first) / terms.windowSeconds()),
        number(roster(conclusion)),
        era.columns(names, values.ours(era.followed())),
        era.columns(names, values.aggregate(era.followed())));
    database.update(
        "REPLACE INTO blocks VALUES (?, ?, ?, ?)", era.id(), first, first + span, block.bytes());
    StoredSnapshot stored = values.snapshot();
    if (stored.size() > 0) {
      database.update(
          "REPLACE INTO snapshots VALUES (?, ?, ?, ?)",
          job,
          start,
          stored.size(),
          Json.line(stored));
    }
    if (conclusion instanceof Conclusion.Computed) {
      database.update("DELETE FROM locals WHERE job = ? AND starts = ?", job, start);
    }
    return values;
  }

  /** Removes a failed window, as if it had not ended. */
  public void retract(String job, Instant window) {
    long start = window.getEpochSecond();
    for (Era era : eras.of(job)) {
      long length = era.terms().windowSeconds();
      long first = start - Math.floorMod(start, SeriesBlock.WINDOWS * length);
      block(era, first)
          .filter(block -> start % length == 0)
          .ifPresent(
              block -> {
                block.put((int) ((start - first) / length), 0, new double[0], new double[0]);
                database.update(
                    "UPDATE blocks SET block = ? WHERE era = ? AND starts = ?",
                    block.bytes(),
                    era.id(),
                    first);
              });
    }
  }

  private Optional<SeriesBlock> block(Era era, long first) {
    return database.find(
        "SELECT block FROM blocks WHERE era = ? AND starts = ?",
        row -> new SeriesBlock(row.getBytes(1)),
        era.id(),
        first);
  }

  private static Roster roster(Conclusion conclusion) {
    if (conclusion instanceof Conclusion.Computed computed) {
      Outcome outcome = computed.outcome();
      return new Roster(
          outcome.inputs(),
          computed.missing().stream().sorted().toList(),
          List.copyOf(outcome.disqualified().keySet()),
          null);
    }
    return new Roster(List.of(), List.of(), List.of(), ((Conclusion.Failed) conclusion).reason());
  }

  private int number(Roster roster) {
    String json = Json.line(roster);
    database.update("INSERT OR IGNORE INTO rosters (json) VALUES (?)", json);
    return database
        .query("SELECT id FROM rosters WHERE json = ?", row -> row.getInt(1), json)
        .get(0);
  }

  /** All that is kept, for the input peer of this name. */
  public History load(String self) {
    return load(self, Span.ALWAYS);
  }

  /** The windows in a span. A detector that is to judge them needs those before it too. */
  public History load(String self, Span span) {
    return history(
        self, job -> new SeriesAssembler(database, span).of(eras.of(job), snapshots(job, span)));
  }

  /** All that is kept but the snapshots, which no detector needs. */
  public History series(String self) {
    return history(self, job -> job(job, Span.ALWAYS));
  }

  private History history(String self, Function<String, Optional<JobHistory>> reader) {
    List<JobHistory> jobs = jobs().stream().map(reader).flatMap(Optional::stream).toList();
    return new History(jobs.isEmpty() ? "" : jobs.get(0).terms().federation(), self, jobs);
  }

  /** The names of the jobs of which a window has ever ended. */
  public List<String> jobs() {
    return database.query("SELECT DISTINCT job FROM eras ORDER BY job", row -> row.getString(1));
  }

  /** One job's windows in a span, if it has any, without snapshots. */
  public Optional<JobHistory> job(String job, Span span) {
    return new SeriesAssembler(database, span).of(eras.of(job), List.of());
  }

  /** A job's latest snapshots in a span, oldest first. Windows with nothing to show have none. */
  public List<Snapshot> snapshots(String job, Span span) {
    return database.query(
        """
        SELECT starts, json FROM snapshots WHERE rowid IN (
          SELECT id FROM (
            SELECT id, sum(size) OVER (ORDER BY starts DESC) AS items FROM (
              SELECT rowid AS id, starts, size FROM snapshots
              WHERE job = ? AND starts >= ? AND starts < ? ORDER BY starts DESC LIMIT ?))
          WHERE items <= ?)
        ORDER BY starts""",
        row -> {
          StoredSnapshot stored = Json.parse(row.getString(2), StoredSnapshot.class);
          return new Snapshot(
              Instant.ofEpochSecond(row.getLong(1)), stored.bins(), stored.events());
        },
        job,
        span.since().getEpochSecond(),
        span.until().getEpochSecond(),
        MOST_SNAPSHOTS,
        MOST_ITEMS);
  }

  /** Deletes the snapshots from before then, and the blocks that lie wholly before. */
  public void forget(Instant before) {
    database.update("DELETE FROM blocks WHERE ends <= ?", before.getEpochSecond());
    database.update(
        "DELETE FROM snapshots WHERE job IN (SELECT job FROM eras) AND starts < ?",
        before.getEpochSecond());
  }
}
