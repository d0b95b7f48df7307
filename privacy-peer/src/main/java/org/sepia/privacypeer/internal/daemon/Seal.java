package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.TreeMap;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.net.internal.edition.Batch;

/**
 * Tells a journal that was restored from a backup. Such a journal has forgotten votes, and voting
 * again could give a window a second roster.
 *
 * <p>The seal is a file that is made anew for each window. The journal notes its inode and change
 * time, which no copy preserves. A snapshot of the whole disk does, so the operator can also say
 * so.
 */
final class Seal {
  /**
   * In the journal while the file is being replaced, so that a crash is not taken for a restore.
   */
  private static final String RENEWING = "renewing";

  private final Path file;
  private final Journal journal;
  private Instant covered = Instant.MIN;

  Seal(Path state, Journal journal) {
    this.file = state.resolve("seal");
    this.journal = journal;
  }

  boolean isIntact() {
    String noted = journal.seal();
    return Files.exists(file) && (noted.equals(RENEWING) || noted.equals(identity()));
  }

  /** Outdates every backup from before this window. Call it before voting. */
  void cover(Batch batch) {
    if (batch.end().isAfter(covered)) {
      renew();
      covered = batch.end();
    }
  }

  void renew() {
    journal.seal(RENEWING);
    PrivateFiles.write(file, "SEPIA seal 1\n".getBytes(UTF_8));
    journal.seal(identity());
  }

  private String identity() {
    try {
      if (file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
        return new TreeMap<>(Files.readAttributes(file, "unix:ino,ctime")).toString();
      }
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return attributes.fileKey() + " " + attributes.creationTime();
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }
}
