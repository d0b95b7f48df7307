package org.sepia.daemon.internal.store;

import static org.sepia.files.internal.AtomicFiles.mode;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.sepia.files.internal.AtomicFiles;

/** Files and folders that only their owner can read. A failure is a {@link StorageException}. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Makes a folder and those above it, unless it exists. */
  @CanIgnoreReturnValue
  public static Path folder(Path folder) {
    try {
      return Files.isDirectory(folder)
          ? folder
          : Files.createDirectories(folder, mode(folder, "rwx------"));
    } catch (IOException e) {
      throw new StorageException(folder, e);
    }
  }

  /** Makes an empty file, unless it exists. */
  public static void touch(Path file) {
    try {
      Files.createFile(file, mode(file, AtomicFiles.PRIVATE));
    } catch (FileAlreadyExistsException e) {
      // Not opened: closing any descriptor of a file drops this process's locks on it.
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  /** Replaces a file. It is on disk on return, and nobody ever sees a part of it. */
  public static void write(Path file, byte[] content) {
    try {
      AtomicFiles.replacePrivate(file, content, true);
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }
}
