package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.files.internal.AtomicFiles;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.sightings.TypedKey;

/** One way to write the keys that have not expired. What it writes is replaced whole. */
interface KeyListFormat {
  /**
   * A key that has passed the safeguards.
   *
   * @param name what {@link #entry} made of it
   */
  record Listed(String name, Sighting sighting, TypedKey key, Instant expires) {}

  /** What a key is in this list, if it can be in it. Keys that give the same count once. */
  default Optional<String> entry(Sighting sighting, TypedKey key) {
    return Optional.of(sighting.job() + " " + sighting.key());
  }

  void write(List<Listed> keys, Publisher publisher, Instant now);

  /** A new file is private. One that exists keeps the rights that the operator gave its reader. */
  static void replace(Path file, String text) {
    PrivateFiles.folder(AtomicFiles.folder(file));
    if (Files.exists(file)) {
      publish(file, text);
    } else {
      PrivateFiles.write(file, text.getBytes(UTF_8));
    }
  }

  /** The same, but a new file can be read by all who can enter its folder. */
  static void publish(Path file, String text) {
    try {
      AtomicFiles.replace(file, text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  /** What was written before, or nothing. */
  static String read(Path file) {
    try {
      return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }
}
