package org.sepia.capture.internal.sampling;

import com.google.common.io.ByteSink;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.sepia.capture.internal.BadInputException;

/**
 * Where a pcap stream goes. It is opened by the thread that writes to it, because opening a named
 * pipe waits for its reader.
 */
public record PcapDestination(String name, ByteSink sink) {
  /**
   * A pipe or a device, or else a new file, made at once, that only its owner can read: it will
   * hold payload.
   */
  public static PcapDestination of(Path path) throws BadInputException {
    String name = path.toString();
    try {
      if (!Files.exists(path)) {
        createPrivate(path);
      } else if (Files.isDirectory(path) || (Files.isRegularFile(path) && Files.size(path) > 0)) {
        throw new BadInputException(name, "it exists already", "remove it or choose another name");
      }
    } catch (IOException e) {
      throw new BadInputException(
          name, "it cannot be created", "check that its folder exists and can be written to");
    }
    return new PcapDestination(name, MoreFiles.asByteSink(path, StandardOpenOption.WRITE));
  }

  /** A stream that is open already. */
  public static PcapDestination of(String name, OutputStream stream) {
    return new PcapDestination(
        name,
        new ByteSink() {
          @Override
          public OutputStream openStream() {
            return stream;
          }
        });
  }

  private static void createPrivate(Path path) throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } else {
      Files.createFile(path);
    }
  }
}
