package org.sepia.privacypeer.internal.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a journal that was restored from a backup. Such a journal has forgotten votes, and voting
 * again could give a window a second roster.
 *
 * <p>The seal is a file that is made anew for each window. The journal notes its name, inode and
 * change time, which no copy preserves. A snapshot of the whole disk does, so the operator can also
 * say so.
 */
final class RestoreDetector {
  private static final Logger LOG = LoggerFactory.getLogger(RestoreDetector.class);

  private final Path folder;
  private final PrivacyJournal journal;
  private Instant covered = Instant.MIN;

  private RestoreDetector(Path state, PrivacyJournal journal) {
    this.folder = PrivateFiles.folder(state.resolve("seal"));
    this.journal = journal;
  }

  /** Keeps a peer whose journal is new or restored out of the windows that have ended. */
  static RestoreDetector start(Path state, PrivacyJournal journal, boolean restored, Instant now) {
    RestoreDetector detector = new RestoreDetector(state, journal);
    if (restored || !detector.isIntact()) {
      LOG.info(
          "The journal is new or restored, so this peer sits out the windows that ended before {}.",
          now.truncatedTo(ChronoUnit.SECONDS));
      journal.raiseFence(now);
      detector.renew();
    }
    return detector;
  }

  private boolean isIntact() {
    String noted = journal.seal();
    try {
      for (Path file : files()) {
        if (identity(file).equals(noted)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new StorageException(folder, e);
    }
  }

  /** Outdates every backup from before this window. Call it before voting. */
  void cover(Batch batch) {
    if (batch.due().isAfter(covered)) {
      renew();
      covered = batch.due();
    }
  }

  /** The old seal goes last, so that a crash on the way is not taken for a restore. */
  private void renew() {
    try {
      String noted = journal.seal();
      for (Path file : files()) {
        if (!identity(file).equals(noted)) {
          Files.delete(file); // left by a try that the journal could not note
        }
      }
      List<Path> old = files();
      Path file = folder.resolve(UUID.randomUUID().toString());
      PrivateFiles.write(file, new byte[0]);
      journal.seal(identity(file));
      for (Path outdated : old) {
        Files.delete(outdated);
      }
    } catch (IOException e) {
      throw new StorageException(folder, e);
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static String identity(Path file) throws IOException {
    if (file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return file.getFileName() + " " + new TreeMap<>(Files.readAttributes(file, "unix:ino,ctime"));
    }
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return file.getFileName() + " " + attributes.fileKey() + " " + attributes.creationTime();
  }
}
