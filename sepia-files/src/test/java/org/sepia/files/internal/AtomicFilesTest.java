package org.sepia.files.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFilesTest {
  private static final byte[] OLD = {1};
  private static final byte[] NEW = new byte[1 << 20];

  @Test
  void aPrivateFileReplacesTheDraftThatACrashLeft(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("a"), OLD);
    Files.write(folder.resolve(".a.partial"), OLD);
    AtomicFiles.replacePrivate(file, NEW, true);
    assertThat(rights(file)).isEqualTo("rw-------");
    assertAlone(file, NEW);
  }

  @Test
  void creatingLeavesAnExistingFileAsItIs(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("a");
    AtomicFiles.create(file, OLD, AtomicFiles.PUBLIC);
    assertThatThrownBy(() -> AtomicFiles.create(file, NEW, AtomicFiles.PRIVATE))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(rights(file)).isEqualTo("rw-r--r--");
    assertAlone(file, OLD);
  }

  @Test
  void replacingKeepsRightsAndLinks(@TempDir Path folder, @TempDir Path other) throws IOException {
    Path file = folder.resolve("a");
    AtomicFiles.create(file, OLD, "rw-r-----");
    AtomicFiles.replace(Files.createSymbolicLink(other.resolve("link"), file), NEW);
    assertThat(rights(file)).isEqualTo("rw-r-----");
    assertAlone(file, NEW);
  }

  @Test
  void aFileSystemWithoutRightsWillDo() throws IOException {
    try (FileSystem memory = Jimfs.newFileSystem(Configuration.unix())) {
      Path file = memory.getPath("a");
      AtomicFiles.create(file, OLD, AtomicFiles.PRIVATE);
      AtomicFiles.replace(file, OLD);
      AtomicFiles.replacePrivate(file, NEW, true);
      assertAlone(file.toAbsolutePath(), NEW);
    }
  }

  private static String rights(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  private static void assertAlone(Path file, byte[] content) throws IOException {
    assertThat(Files.readAllBytes(file)).isEqualTo(content);
    try (Stream<Path> files = Files.list(AtomicFiles.folder(file))) {
      assertThat(files).containsExactly(file);
    }
  }
}
