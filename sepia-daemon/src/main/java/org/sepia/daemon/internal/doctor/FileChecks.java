package org.sepia.daemon.internal.doctor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;

/** Who can get at a peer's files, and whether its journal is intact and its disk has room. */
final class FileChecks {
  /** Set aside for the journal and the results. */
  private static final long JOURNAL_BYTES = 64 << 20;

  private static final int LONGEST_KEY_FILE = 1 << 20;

  private FileChecks() {}

  static List<Finding> modes(PeerFile peer) {
    List<Finding> found = new ArrayList<>();
    // A file of certificates alone is public.
    peer.keys().stream().filter(FileChecks::holdsKey).forEach(key -> secret(found, key));
    if (peer.passwordFile() != null) {
      secret(found, peer.passwordFile());
    }
    secret(found, peer.state());
    for (Path file : List.of(peer.path(), peer.federation())) {
      if (mode(file).contains(PosixFilePermission.OTHERS_WRITE)) {
        found.add(
            Finding.problem(
                "files",
                "Any user can change %s, and so who gets the shares; run chmod o-w on it."
                    .formatted(file)));
      }
    }
    return found.isEmpty()
        ? List.of(Finding.ok("files", "Only their owner can read the keys and the state."))
        : found;
  }

  private static boolean holdsKey(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(LONGEST_KEY_FILE), StandardCharsets.ISO_8859_1);
      return text.contains("PRIVATE KEY") || !text.contains("BEGIN CERTIFICATE");
    } catch (IOException e) {
      return true;
    }
  }

  private static void secret(List<Finding> found, Path path) {
    Set<PosixFilePermission> mode = mode(path);
    boolean anyone =
        mode.contains(PosixFilePermission.OTHERS_READ)
            || mode.contains(PosixFilePermission.OTHERS_WRITE);
    if (anyone
        || mode.contains(PosixFilePermission.GROUP_READ)
        || mode.contains(PosixFilePermission.GROUP_WRITE)) {
      found.add(
          new Finding(
              "files",
              anyone ? Finding.Level.PROBLEM : Finding.Level.WARNING,
              "%s is open to %s (%s); run chmod go-rwx on it."
                  .formatted(
                      path,
                      anyone ? "every user" : "its group",
                      PosixFilePermissions.toString(mode))));
    }
  }

  /** Empty where there is no such file or no such notion. Other checks report a missing file. */
  private static Set<PosixFilePermission> mode(Path path) {
    try {
      return Files.getPosixFilePermissions(path);
    } catch (IOException | UnsupportedOperationException e) {
      return Set.of();
    }
  }

  /** Throws a {@link StorageException} with the remedy, if it is corrupt or cannot be read. */
  static Finding journal(PeerFile peer) {
    Path file = Database.journal(peer.state(), peer.role());
    Database.check(file);
    return Finding.ok("journal", Files.exists(file) ? file + " is intact." : "There is none yet.");
  }

  static Finding disk(PeerFile peer, List<Edition> editions) {
    Path folder = peer.state().toAbsolutePath();
    while (Files.notExists(folder) && folder.getParent() != null) {
      folder = folder.getParent();
    }
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      return Finding.problem(
          "disk",
          "%s is not a folder that this user can write in; run as the peer's user, or change 'state' in %s."
              .formatted(folder, peer.path()));
    }
    try {
      long need =
          editions.stream().mapToLong(edition -> need(edition, peer)).max().orElse(JOURNAL_BYTES);
      return disk(peer.state(), Files.getFileStore(folder).getUsableSpace(), need);
    } catch (IOException e) {
      return Finding.problem("disk", String.valueOf(new StorageException(folder, e).getMessage()));
    }
  }

  private static Finding disk(Path state, long free, long need) {
    String figures =
        String.format(
            Locale.ROOT,
            "%s has %,d MiB free, and needs %,d MiB if every share is kept to its deadline",
            state,
            free >> 20,
            need >> 20);
    if (free >= need) {
      return Finding.ok("disk", figures + ".");
    }
    return new Finding(
        "disk",
        free < JOURNAL_BYTES ? Finding.Level.PROBLEM : Finding.Level.WARNING,
        figures + "; free some space, or have keep-shares shortened.");
  }

  /** A privacy peer holds a share from each input peer, an input peer one for each privacy peer. */
  private static long need(Edition edition, PeerFile peer) {
    long bytes = JOURNAL_BYTES;
    for (JobGroup group : edition.groups()) {
      Batch batch = new Batch(edition, group.name(), edition.effective());
      long each =
          peer.role() == Role.PRIVACY_PEER
              ? (long) batch.size(peer.name()) * edition.inputPeers().size()
              : edition.privacyPeers().stream().mapToLong(batch::size).sum();
      // Questions are answered at once, so there is rarely more than one from a member.
      bytes +=
          each
              * (group.asker() != null
                  ? 1
                  : edition.timing().keepShares().dividedBy(group.timetable().pace()) + 1);
    }
    return bytes;
  }
}
