package org.sepia.capture.internal.follow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.source.DecompressingStream;

/**
 * One file of a log, as it was when it was looked at.
 *
 * @param identity stays with the file when it is renamed
 */
record LogFile(Path path, long identity, long modified, long size) {
  private static final int HEAD = 1024;

  static Optional<LogFile> at(Path path) throws IOException {
    try {
      BasicFileAttributes seen = Files.readAttributes(path, BasicFileAttributes.class);
      Object key = seen.fileKey() != null ? seen.fileKey() : seen.creationTime();
      return seen.isRegularFile()
          ? Optional.of(
              new LogFile(
                  path,
                  LogPosition.hash(key.toString()),
                  seen.lastModifiedTime().toMillis(),
                  seen.size()))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  boolean isCompressed() {
    return Stream.of(".gz", ".zst", ".bz2").anyMatch(path.toString()::endsWith);
  }

  /** The first bytes of its text, one to a character; none if they are still being compressed. */
  String head() throws IOException {
    try (InputStream stored = Files.newInputStream(path)) {
      return new String(
          DecompressingStream.of(path.toString(), stored).readNBytes(HEAD), ISO_8859_1);
    } catch (IOException e) {
      if (e.getCause() instanceof BadInputException) {
        return "";
      }
      throw e;
    }
  }

  /**
   * Whether one head is that of a copy of the other's file. Zeros, left by truncation, say nothing.
   */
  static boolean isCopy(String copy, String original) {
    return !copy.isEmpty() && copy.charAt(0) != 0 && original.startsWith(copy);
  }
}
