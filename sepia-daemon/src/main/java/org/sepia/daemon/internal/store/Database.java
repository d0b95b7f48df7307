package org.sepia.daemon.internal.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.Role;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * A SQLite file with a schema version. What a call has written is on disk when it returns, and a
 * failure is a {@link StorageException}. One thread at a time; other processes may use the file
 * too.
 */
public final class Database implements AutoCloseable {
  /** Makes a value of the current row. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final String name;
  private final Connection connection;

  /** By their text, those that are not running. Compiling one takes longer than running it. */
  private final Map<String, PreparedStatement> idle = new HashMap<>();

  private boolean inTransaction;

  private Database(String name, SQLiteConfig config) {
    this.name = name;
    try {
      config.setGetGeneratedKeys(false); // or each insert is followed by a query
      connection = config.createConnection("jdbc:sqlite:" + name);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private StorageException failure(SQLException e) {
    int code = e.getErrorCode();
    return code == SQLiteErrorCode.SQLITE_CORRUPT.code || code == SQLiteErrorCode.SQLITE_NOTADB.code
        ? new DamagedJournalException(name)
        : new StorageException(name, e);
  }

  /** Where a peer of this role keeps its journal in its state folder. */
  public static Path journal(Path state, Role role) {
    return state.resolve(role + ".sqlite");
  }

  /**
   * Reads all of a file, if it is there, and changes nothing. Ordinary use would meet a damaged
   * page only by chance, and a damaged index may just give wrong answers.
   *
   * @throws DamagedJournalException if SQLite finds a fault
   */
  public static void check(Path file) {
    if (Files.notExists(file)) {
      return;
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    try (Database database = new Database(file.toAbsolutePath().toString(), config)) {
      if (!database.query("PRAGMA integrity_check(1)", row -> row.getString(1)).contains("ok")) {
        throw new DamagedJournalException(database.name);
      }
    }
  }

  /** Opens a file, or makes one that only its owner can read. */
  public static Database open(Path file) {
    PrivateFiles.touch(file); // SQLite gives its side files the same mode
    Database database = new Database(file.toAbsolutePath().toString(), new SQLiteConfig());
    try {
      database.execute("PRAGMA busy_timeout = 10000");
      database.execute("PRAGMA journal_mode = WAL");
      database.execute("PRAGMA synchronous = FULL");
      database.execute("PRAGMA secure_delete = ON");
      return database;
    } catch (StorageException e) {
      database.close();
      throw e;
    }
  }

  /** One that lasts until it is closed, for dry runs and simulations. */
  public static Database inMemory() {
    return new Database(":memory:", new SQLiteConfig());
  }

  /**
   * Brings the schema up to date. Its version is the number of steps applied, so a released step is
   * never edited, only followed by another.
   *
   * @param kind what the file is, as four ASCII letters, so that no peer opens another role's
   * @throws IllegalArgumentException if the file is of another kind, or from a later release
   */
  public void migrate(String kind, List<String> steps) {
    int id = ByteBuffer.wrap(kind.getBytes(UTF_8)).getInt();
    if (pragma("application_id") == id && pragma("user_version") == steps.size()) {
      return; // without writing, so that a journal on a full disk can still be read
    }
    transaction(
        () -> {
          int version = pragma("user_version");
          checkArgument(
              version == 0 || pragma("application_id") == id,
              "%s is the journal of another kind of peer; give each peer its own state folder.",
              name);
          checkArgument(
              version <= steps.size(),
              "%s has schema version %s, and this release reads up to %s; upgrade SEPIA.",
              name,
              version,
              steps.size());
          steps.subList(version, steps.size()).forEach(this::execute);
          execute("PRAGMA application_id = " + id + "; PRAGMA user_version = " + steps.size());
        });
  }

  private int pragma(String setting) {
    return query("PRAGMA " + setting, row -> row.getInt(1)).get(0);
  }

  /** Runs statements that have no parameters. */
  public void execute(String script) {
    try (Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Empties the write-ahead log, which holds earlier versions of what was changed or deleted. */
  public void truncateLog() {
    if (query("PRAGMA wal_checkpoint(TRUNCATE)", row -> row.getBoolean(1)).get(0)) {
      throw failure(new SQLException("another process is still reading its log; try again"));
    }
  }

  /** Runs one statement, and says how many rows it changed. */
  @CanIgnoreReturnValue
  public int update(String sql, @Nullable Object... parameters) {
    return run(sql, parameters, PreparedStatement::executeUpdate);
  }

  public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
    return run(
        sql,
        parameters,
        statement -> {
          List<T> rows = new ArrayList<>();
          try (ResultSet row = statement.executeQuery()) {
            while (row.next()) {
              rows.add(reader.read(row));
            }
          }
          return rows;
        });
  }

  /** The first row, if there is one. */
  public <T> Optional<T> find(String sql, RowReader<T> reader, @Nullable Object... parameters) {
    return query(sql, reader, parameters).stream().findFirst();
  }

  /** Whether a query has any row. */
  public boolean exists(String sql, @Nullable Object... parameters) {
    return !query(sql, row -> true, parameters).isEmpty();
  }

  /**
   * Deletes a table's rows whose column {@code expires}, in seconds, has passed. It looks first, so
   * that most calls need no lock for writing.
   */
  public void expire(String table, Instant now) {
    String which = " FROM " + table + " WHERE expires <= ?";
    if (exists("SELECT 1" + which + " LIMIT 1", now.getEpochSecond())) {
      update("DELETE" + which, now.getEpochSecond());
    }
  }

  private interface Execution<T> {
    T run(PreparedStatement statement) throws SQLException;
  }

  private <T> T run(String sql, @Nullable Object[] parameters, Execution<T> execution) {
    try {
      PreparedStatement known = idle.remove(sql);
      PreparedStatement statement = known != null ? known : connection.prepareStatement(sql);
      boolean reusable = false;
      try {
        for (int i = 0; i < parameters.length; i++) {
          statement.setObject(i + 1, parameters[i]);
        }
        T value = execution.run(statement);
        statement.clearParameters();
        reusable = idle.putIfAbsent(sql, statement) == null;
        return value;
      } finally {
        if (!reusable) {
          statement.close();
        }
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Makes all the changes or none. Inside another transaction, it is part of that. */
  public void transaction(Runnable changes) {
    if (inTransaction) {
      changes.run();
      return;
    }
    execute("BEGIN IMMEDIATE");
    inTransaction = true;
    try {
      changes.run();
      execute("COMMIT");
    } catch (RuntimeException | Error e) {
      try {
        execute("ROLLBACK");
      } catch (StorageException already) {
        e.addSuppressed(already); // on a full disk SQLite rolls back by itself
      }
      throw e;
    } finally {
      inTransaction = false;
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
