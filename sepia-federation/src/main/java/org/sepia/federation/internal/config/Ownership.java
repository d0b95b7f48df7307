package org.sepia.federation.internal.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.sepia.files.internal.AtomicFiles;

/** Keeps a command under {@code sudo} from locking a peer's own user out of its files. */
public final class Ownership {
  private static final String ROOT = "root";

  private Ownership() {}

  /** Refuses root a folder that is, or would be made in, another user's private folder. */
  public static void checkMayFill(Path folder) {
    checkMayFill(folder, System.getProperty("user.name", ""));
  }

  static void checkMayFill(Path folder, String user) {
    Path existing = folder.toAbsolutePath();
    while (Files.notExists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    Optional<String> owner =
        attributes(existing)
            .filter(found -> PosixFilePermissions.toString(found.permissions()).endsWith("------"))
            .map(found -> found.owner().getName());
    if (user.equals(ROOT) && owner.isPresent() && !owner.get().equals(ROOT)) {
      throw new ConfigException(
          existing.toString(),
          "it belongs to %s, who could not read what root writes there".formatted(owner.get()),
          "run the command through 'sudo -u %s'".formatted(owner.get()));
    }
  }

  /** The owner of a file, or of the nearest folder above it that can be seen. */
  static Optional<String> owner(Path path) {
    for (Path each = path.toAbsolutePath(); each != null; each = each.getParent()) {
      Optional<PosixFileAttributes> found = attributes(each);
      if (found.isPresent()) {
        return Optional.of(found.get().owner().getName());
      }
    }
    return Optional.empty();
  }

  private static Optional<PosixFileAttributes> attributes(Path path) {
    try {
      return AtomicFiles.isPosix(path)
          ? Optional.of(Files.readAttributes(path, PosixFileAttributes.class))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
