package org.sepia.daemon.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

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
      Files.createFile(file, mode(file, "rw-------"));
    } catch (FileAlreadyExistsException e) {
      // Not opened: closing any descriptor of a file drops this process's locks on it.
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  /** Replaces a file. It is on disk on return, and nobody ever sees a part of it. */
  public static void write(Path file, byte[] content) {
    Path partial = file.resolveSibling("." + file.getFileName() + ".partial");
    Set<StandardOpenOption> options =
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      try {
        Files.deleteIfExists(partial);
        try (FileChannel channel = FileChannel.open(partial, options, mode(file, "rw-------"))) {
          // In pieces, as the JDK keeps a direct buffer the size of each thread's largest write.
          for (int at = 0; at < content.length; ) {
            at +=
                channel.write(ByteBuffer.wrap(content, at, Math.min(1 << 18, content.length - at)));
          }
          channel.force(true);
        }
        Files.move(
            partial, file, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
      } finally {
        Files.deleteIfExists(partial);
      }
      syncFolder(requireNonNull(file.toAbsolutePath().getParent()));
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  private static void syncFolder(Path folder) throws IOException {
    if (isPosix(folder)) { // elsewhere a folder cannot be opened
      try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }

  private static FileAttribute<?>[] mode(Path path, String mode) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
