package org.sepia.cli;

import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole demo runs in the smoke test, and its parts in {@code org.sepia.cli.internal.demo}. */
class DemoTest {
  @TempDir Path folder;

  @Test
  void aFolderThatCannotBeMadeIsNamed() throws IOException {
    sepia("demo --out", Files.createFile(folder.resolve("taken"))).isRefused("taken", "--out");
  }

  @Test
  void aPageThatCannotBeWrittenIsNamed() throws IOException {
    Files.createDirectory(folder.resolve("report.html"));
    sepia("demo --out", folder).isRefused("report.html", "--out");
  }
}
