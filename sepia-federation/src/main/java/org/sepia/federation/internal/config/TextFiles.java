package org.sepia.federation.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.sepia.files.internal.AtomicFiles;
import org.sepia.files.internal.Unicode;

/** Reads small text files as any editor saves them, and writes them whole or not at all. */
public final class TextFiles {
  /** Twice what 4,096 members with RSA certificates from their own CAs take. */
  static final int MAX_BYTES = 16 << 20;

  private TextFiles() {}

  /** The text of a UTF-8 or UTF-16 file, without a byte order mark and with Unix line ends. */
  public static String read(Path file) {
    return decode(file.toString(), bytes(file));
  }

  static byte[] bytes(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new ConfigException(
            file.toString(), "the file is larger than 16 MiB", "check that it is the right one");
      }
      return bytes;
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  static ConfigException unreadable(Path file, IOException e) {
    String remedy =
        (e instanceof AccessDeniedException ? Ownership.owner(file) : Optional.<String>empty())
            .map("it belongs to %s, so run as that user, or change its owner or rights"::formatted)
            .orElse("check the path and its rights");
    return new ConfigException(file.toString(), "it cannot be read (" + reason(e) + ")", remedy);
  }

  static String decode(String where, byte[] bytes) {
    String text = Unicode.decode(bytes).replace("\r\n", "\n").replace('\r', '\n');
    if (!Unicode.isWellFormed(bytes)) {
      String before = text.substring(0, text.indexOf(Unicode.REPLACEMENT));
      throw new ConfigException(
          where + ", line " + (CharMatcher.is('\n').countIn(before) + 1),
          "this is not UTF-8 text",
          "save the file as UTF-8");
    }
    return text;
  }

  /** Writes a file that must not exist yet; a secret one only its owner can read. */
  public static void create(Path file, String text, boolean secret) {
    try {
      Files.createDirectories(AtomicFiles.folder(file));
      AtomicFiles.create(
          file, text.getBytes(UTF_8), secret ? AtomicFiles.PRIVATE : AtomicFiles.PUBLIC);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /**
   * Writes a file in one step, keeping the owner and rights of the one it replaces and any link to
   * it.
   */
  public static void replace(Path file, String text) {
    try {
      AtomicFiles.replace(file, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  static void createPrivateFolder(Path folder) {
    try {
      Files.createDirectories(folder, AtomicFiles.mode(folder, "rwx------"));
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  private static ConfigException unwritable(Path file, IOException e) {
    return new ConfigException(
        file.toString(),
        "it cannot be written (" + reason(e) + ")",
        "check the path, its folder's rights and the free disk space");
  }

  private static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + " exists already";
    }
    return String.valueOf(e instanceof FileSystemException f ? f.getReason() : e.getMessage());
  }
}
