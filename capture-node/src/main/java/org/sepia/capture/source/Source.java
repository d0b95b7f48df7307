package org.sepia.capture.source;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.file.FileVisitResult.CONTINUE;
import static java.nio.file.FileVisitResult.SKIP_SUBTREE;

import com.google.common.io.Closeables;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.sepia.capture.BadInputException;
import org.sepia.capture.flow.FlowReader;
import org.sepia.capture.nfcapd.NfcapdReader;
import org.sepia.capture.plain.PlainText;

/** An open file or stream whose format is known. It is read once, front to back. */
public final class Source implements AutoCloseable {
  private final String name;
  private final InputStream in;
  private final Format format;
  private final boolean empty;

  private Source(String name, InputStream in, Format format, boolean empty) {
    this.name = name;
    this.in = in;
    this.format = format;
    this.empty = empty;
  }

  /**
   * The files of an input: the file itself, or those in and below a folder, sorted by path. Hidden
   * files and folders, and the {@code nfcapd.current.*} that a collector is still writing, are left
   * out. A folder with nothing else in it is an error: a dead feed must not pass for a quiet one.
   */
  public static List<Path> filesOf(Path input) throws BadInputException {
    if (!Files.isDirectory(input)) {
      return List.of(input);
    }
    List<Path> files = new ArrayList<>();
    try {
      Files.walkFileTree(
          input,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return !folder.equals(input) && isLeftOut(folder) ? SKIP_SUBTREE : CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              // A pipe or a socket would block for ever. A broken link is kept, to be reported.
              if (!isLeftOut(file) && !attributes.isOther()) {
                files.add(file);
              }
              return CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              if (file.equals(input) || !isLeftOut(file)) {
                throw e;
              }
              return CONTINUE;
            }
          });
    } catch (FileSystemLoopException e) {
      throw new BadInputException(
          String.valueOf(e.getFile()), "this link leads back to a folder above it", "remove it");
    } catch (IOException e) {
      String culprit = e instanceof FileSystemException failure ? failure.getFile() : null;
      throw BadInputException.unreadable(culprit == null ? input.toString() : culprit, e);
    }
    if (files.isEmpty()) {
      throw new BadInputException(
          input.toString(),
          "the folder holds no files, hidden ones and nfcapd.current.* aside",
          "check the path, or wait until the collector has finished a file");
    }
    return files.stream().sorted().toList();
  }

  private static boolean isLeftOut(Path path) {
    String name = String.valueOf(path.getFileName());
    return name.startsWith(".") || name.startsWith("nfcapd.current");
  }

  public static Source open(Path file) throws BadInputException {
    try {
      return of(file.toString(), Files.newInputStream(file));
    } catch (IOException e) {
      throw BadInputException.unreadable(file.toString(), e);
    }
  }

  /** Takes over a stream, and closes it even on failure. Messages call it {@code name}. */
  public static Source of(String name, InputStream stream) throws BadInputException {
    PushbackInputStream in = new PushbackInputStream(stream, Format.SIGNATURE_LENGTH);
    try {
      byte[] start = in.readNBytes(Format.SIGNATURE_LENGTH);
      in.unread(start);
      return new Source(name, in, Format.detect(name, start), start.length == 0);
    } catch (IOException e) {
      Closeables.closeQuietly(in);
      throw BadInputException.unreadable(name, e);
    } catch (BadInputException e) {
      Closeables.closeQuietly(in);
      throw e;
    }
  }

  public String name() {
    return name;
  }

  public Format format() {
    return format;
  }

  /** Whether there is not a single byte, in which case the format is {@link Format#PLAIN}. */
  public boolean isEmpty() {
    return empty;
  }

  /** The flows of a source in any format but {@link Format#PLAIN}. */
  public FlowReader flows() throws BadInputException {
    return switch (format) {
      case NFCAPD -> new NfcapdReader(name, in);
      case PLAIN -> throw new IllegalStateException(name + " holds no flows");
    };
  }

  /** The content of a source in {@link Format#PLAIN}. */
  public PlainText plain() throws BadInputException {
    checkState(format == Format.PLAIN, "%s is not plain text", name);
    return new PlainText(name, in);
  }

  @Override
  public void close() {
    Closeables.closeQuietly(in);
  }
}
