package org.sepia.daemon.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  private static final String CREATE = "CREATE TABLE notes (text TEXT)";
  private static final String EXTEND = "ALTER TABLE notes ADD size INTEGER DEFAULT 7";

  private final Path file;
  private final Database database;

  DatabaseTest(@TempDir Path folder) {
    file = folder.resolve("journal.sqlite");
    database = Database.open(file);
    database.migrate("TEST", List.of(CREATE));
  }

  @AfterEach
  void close() {
    database.close();
  }

  private void add(String text) {
    database.update("INSERT INTO notes (text) VALUES (?)", text);
  }

  /** As another process would find it. */
  private List<String> stored(String query) {
    try (Database other = Database.open(file)) {
      return other.query(query, row -> row.getString(1));
    }
  }

  @Test
  void aMigrationRunsEachNewStepOnceAndKeepsTheRows() {
    add("it's; kept");
    database.migrate("TEST", List.of(CREATE, EXTEND));
    database.migrate("TEST", List.of(CREATE, EXTEND));

    assertThat(stored("SELECT text || size FROM notes")).containsExactly("it's; kept7");
    assertThat(stored("PRAGMA user_version")).containsExactly("2");
  }

  @Test
  void aMigrationThatFailsHalfWayChangesNothing() {
    assertThatThrownBy(() -> database.migrate("TEST", List.of(CREATE, EXTEND, "DROP TABLE absent")))
        .isInstanceOf(StorageException.class);

    assertThat(stored("SELECT name FROM pragma_table_info('notes')")).containsExactly("text");
    assertThat(stored("PRAGMA user_version")).containsExactly("1");
  }

  @Test
  void aFileOfALaterReleaseOrAnotherRoleIsRefused() {
    database.migrate("TEST", List.of(CREATE, EXTEND));

    assertThatThrownBy(() -> database.migrate("TEST", List.of(CREATE)))
        .hasMessageContainingAll(file.toString(), "version 2", "up to 1", "upgrade SEPIA");
    assertThatThrownBy(() -> database.migrate("ELSE", List.of(CREATE, EXTEND)))
        .hasMessageContaining("another kind of peer");
  }

  @Test
  void aCurrentSchemaOpensWithoutWriting() {
    add("kept");
    database.execute("PRAGMA query_only = ON");
    database.migrate("TEST", List.of(CREATE));

    assertThatThrownBy(() -> add("refused")).isInstanceOf(StorageException.class);
    assertThat(stored("SELECT text FROM notes")).containsExactly("kept");
  }

  @Test
  void aTransactionIsAllOrNothingWithThoseInsideIt() {
    assertThatThrownBy(
            () ->
                database.transaction(
                    () -> {
                      database.transaction(() -> add("inner"));
                      add("outer");
                      throw new IllegalStateException("given up");
                    }))
        .hasMessage("given up");
    database.transaction(() -> add("later"));

    assertThat(stored("SELECT text FROM notes")).containsExactly("later");
  }

  @Test
  void onlyTheOwnerCanReadItAndItsSideFiles() throws IOException {
    add("private");
    try (Stream<Path> files = Files.list(file.getParent())) {
      assertThat(files)
          .hasSize(3)
          .allSatisfy(
              each ->
                  assertThat(Files.getPosixFilePermissions(each))
                      .isEqualTo(PosixFilePermissions.fromString("rw-------")));
    }
  }

  @Test
  void aDamagedPageIsFoundByTheCheckAndByWhoeverReadsIt() throws IOException {
    add("kept");
    Database.check(file);
    database.close();
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 4096, 4200, (byte) 0x55);
    Files.write(file, bytes);

    assertThatThrownBy(() -> Database.check(file)).isInstanceOf(DamagedJournalException.class);
    assertThatThrownBy(() -> stored("SELECT text FROM notes"))
        .hasMessageContainingAll(file + " is corrupt", "backup");
    assertThat(file).hasBinaryContent(bytes);
  }

  @Test
  void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws IOException {
    Path other = Files.writeString(file.resolveSibling("other"), "text ".repeat(100));

    assertThatThrownBy(() -> Database.open(other))
        .isInstanceOf(DamagedJournalException.class)
        .hasMessageContaining(other.toString());
    assertThat(other).hasContent("text ".repeat(100));
  }
}
