package org.sepia.results.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;

/**
 * Every conclusion that an input peer has accepted. The documents lie apart from their index, so
 * that a long span is listed without reading them, and they need no edition or plug-in to be read.
 */
public final class ResultStore {
  /** Part of the journal's first schema. */
  public static final String SCHEMA =
      """
      CREATE TABLE results (
        id INTEGER PRIMARY KEY, job TEXT NOT NULL, starts INTEGER NOT NULL, ends INTEGER NOT NULL,
        inputs INTEGER NOT NULL, missing TEXT NOT NULL, reason TEXT, provisional INTEGER NOT NULL,
        UNIQUE (job, starts));
      CREATE INDEX results_by_time ON results (starts);
      CREATE TABLE documents (id INTEGER PRIMARY KEY, gzipped_json BLOB NOT NULL);
      """;

  /**
   * One job in one window.
   *
   * @param inputs how many input peers the result covers
   * @param missing those that it does not cover
   * @param reason why there is no result, or null if there is one
   */
  public record Entry(
      String job,
      Instant window,
      int inputs,
      List<String> missing,
      @Nullable String reason,
      boolean provisional) {
    /** How it ended, in a few words. */
    public String summary() {
      if (reason != null) {
        return (provisional ? "no result so far: " : "no result: ") + reason;
      }
      return "a result over "
          + inputs
          + " inputs"
          + (missing.isEmpty() ? "" : ", without " + String.join(", ", missing));
    }
  }

  private final Database database;

  /** In a database that has the {@link #SCHEMA}. */
  public ResultStore(Database database) {
    this.database = database;
  }

  /** Stores a conclusion, and says whether it stands: a failure never replaces a result. */
  public boolean put(Conclusion conclusion) {
    Batch batch = conclusion.batch();
    String job = conclusion.job().name();
    if (hasResult(job, batch.start())) {
      return conclusion instanceof Conclusion.Computed;
    }
    ResultDocument document = ResultDocument.of(conclusion);
    byte[] packed = gzip(document.json());
    List<String> inputs = Objects.requireNonNullElse(document.inputs(), List.of());
    Set<String> missing = new TreeSet<>(inputs.isEmpty() ? List.of() : batch.inputPeers());
    inputs.forEach(missing::remove);
    database.transaction(
        () -> {
          List<Long> id =
              database.query(
                  """
                  INSERT INTO results (job, starts, ends, inputs, missing, reason, provisional)
                  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (job, starts)
                  DO UPDATE SET ends = ?3, inputs = ?4, missing = ?5, reason = ?6, provisional = ?7
                  RETURNING id""",
                  row -> row.getLong(1),
                  job,
                  batch.start().getEpochSecond(),
                  batch.end().getEpochSecond(),
                  inputs.size(),
                  String.join(", ", missing),
                  document.reason(),
                  Objects.equals(document.provisional(), true));
          database.update("REPLACE INTO documents VALUES (?, ?)", id.get(0), packed);
        });
    return true;
  }

  public boolean hasResult(String job, Instant window) {
    return find(job, window).filter(entry -> entry.reason() == null).isPresent();
  }

  /** The end of the window that starts then, if it has a result. */
  public Optional<Instant> resultEnd(String job, Instant window) {
    return database.find(
        "SELECT ends FROM results WHERE job = ? AND starts = ? AND reason IS NULL",
        row -> Instant.ofEpochSecond(row.getLong(1)),
        job,
        window.getEpochSecond());
  }

  public Optional<Entry> find(String job, Instant window) {
    return list(job, Span.of(window), 1).stream().findAny();
  }

  /** The latest entries of one job or of all, oldest first. */
  public List<Entry> list(@Nullable String job, Span span, int limit) {
    return Lists.reverse(
        database.query(
            """
            SELECT job, starts, inputs, missing, reason, provisional FROM results
            WHERE %s AND starts >= ?2 AND starts < ?3 ORDER BY starts DESC, job DESC LIMIT ?4"""
                .formatted(job == null ? "1" : "job = ?1"),
            ResultStore::entry,
            job,
            span.since().getEpochSecond(),
            span.until().getEpochSecond(),
            limit));
  }

  /** The start of the latest window in a span with a result, of one job or of any. */
  public Optional<Instant> latestResult(@Nullable String job, Span span) {
    return database.find(
        """
            SELECT starts FROM results WHERE %s AND starts >= ?2 AND starts < ?3 AND reason IS NULL
            ORDER BY starts DESC LIMIT 1"""
            .formatted(job == null ? "1" : "job = ?1"),
        row -> Instant.ofEpochSecond(row.getLong(1)),
        job,
        span.since().getEpochSecond(),
        span.until().getEpochSecond());
  }

  /** Oldest first. It looks through the whole index. */
  public List<Entry> endingAfter(Instant time) {
    return database.query(
        """
        SELECT job, starts, inputs, missing, reason, provisional FROM results
        WHERE ends > ? ORDER BY +starts""",
        ResultStore::entry,
        time.getEpochSecond());
  }

  private static Entry entry(ResultSet row) throws SQLException {
    return new Entry(
        row.getString(1),
        Instant.ofEpochSecond(row.getLong(2)),
        row.getInt(3),
        Splitter.on(", ").omitEmptyStrings().splitToList(row.getString(4)),
        row.getString(5),
        row.getBoolean(6));
  }

  public void delete(Entry entry) {
    String which = " FROM results WHERE job = ? AND starts = ?";
    long start = entry.window().getEpochSecond();
    database.transaction(
        () -> {
          database.update(
              "DELETE FROM documents WHERE id IN (SELECT id" + which + ")", entry.job(), start);
          database.update("DELETE" + which, entry.job(), start);
        });
  }

  /** An entry's JSON object, as in its file. */
  public String document(Entry entry) {
    List<byte[]> packed =
        database.query(
            "SELECT gzipped_json FROM results JOIN documents USING (id) WHERE job = ? AND starts = ?",
            row -> row.getBytes(1),
            entry.job(),
            entry.window().getEpochSecond());
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.get(0)))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new StorageException(
          "The stored result of " + entry.job() + " for " + entry.window(), e);
    }
  }

  /** Replaces an entry's JSON object if the function gives another, and says whether it did. */
  public boolean rewrite(Entry entry, Function<String, Optional<JsonNode>> change) {
    Optional<JsonNode> changed =
        hasResult(entry.job(), entry.window()) ? change.apply(document(entry)) : Optional.empty();
    changed.ifPresent(
        document ->
            database.update(
                "UPDATE documents SET gzipped_json = ? WHERE id IN (SELECT id FROM results WHERE job = ? AND starts = ?)",
                gzip(Json.line(document).getBytes(UTF_8)),
                entry.job(),
                entry.window().getEpochSecond()));
    return changed.isPresent();
  }

  private static byte[] gzip(byte[] plain) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
