package org.sepia.federation.internal.config;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every edition that a peer has taken up, kept as {@code STATE/editions/N.toml}. The federation
 * file holds only the newest, and windows before that takes effect still need the one before.
 */
public final class EditionArchive {
  private static final Logger LOG = LoggerFactory.getLogger(EditionArchive.class);

  private record Stamp(FileTime modified, long size, @Nullable Object inode) {}

  private final Path file;
  private final Path folder;
  private final SortedMap<Integer, Edition> editions;
  private volatile Editions held;
  private @Nullable Stamp seen;
  private @Nullable ConfigException refusal;

  /**
   * Opens the archive and takes up the federation file. If that is refused and editions are held,
   * the peer can run on those, and {@link #refresh} reports the refusal.
   */
  public EditionArchive(PeerFile peer) {
    file = peer.federation();
    folder = folder(peer);
    editions = archived(folder);
    try {
      takeUp();
    } catch (ConfigException e) {
      if (editions.isEmpty()) {
        throw e;
      }
    }
    held = new Editions(editions.values());
  }

  /**
   * The editions that the peer would hold if it started now. Nothing is written.
   *
   * @throws ConfigException if the federation file would be refused
   */
  public static Editions view(PeerFile peer) {
    SortedMap<Integer, Edition> editions = archived(folder(peer));
    Edition next = successor(editions, peer.federation(), FederationFile.text(peer.federation()));
    editions.put(next.number(), next);
    return new Editions(editions.values());
  }

  /**
   * The same as {@link #view}, but a federation file that is missing or would be refused is left
   * out, since it is about to be replaced. Empty before the first edition.
   */
  public static Optional<Editions> usable(PeerFile peer) {
    try {
      return Optional.of(view(peer));
    } catch (ConfigException refused) {
      return Optional.of(archived(folder(peer)).values())
          .filter(all -> !all.isEmpty())
          .map(Editions::new);
    }
  }

  /** The {@link #usable} editions, without which a peer cannot reach the others. */
  public static Editions forLinks(PeerFile peer) {
    Optional<Editions> held = usable(peer);
    if (held.isEmpty() && Files.notExists(peer.federation())) {
      throw new ConfigException(
          peer.federation().toString(),
          "there is no edition yet, and so no link for one to travel over",
          "get the first from the keeper, and install it with 'sepia federation fetch FILE'");
    }
    return held.orElseGet(() -> view(peer)); // which says what is wrong with the file
  }

  /**
   * Archives the edition in the federation file before that is replaced. A peer that is not running
   * has yet to do so, and needs it until the next takes effect.
   */
  public static void preserve(PeerFile peer) {
    if (usable(peer).isPresent()) {
      var unused = new EditionArchive(peer);
    }
  }

  /** The editions held. Any thread may ask. */
  public Editions held() {
    return held;
  }

  /**
   * Takes up the federation file if it has changed, which costs one {@code stat} if it has not.
   *
   * @return whether the editions held have changed
   * @throws ConfigException on every call for as long as the file is refused; what was held stays
   */
  @CanIgnoreReturnValue
  public synchronized boolean refresh(Instant now) {
    Edition before = held.latest();
    takeUp();
    if (before.equals(editions.get(editions.lastKey()))) {
      return false;
    }
    held = new Editions(editions.values());
    Edition next = held.latest();
    if (next.number() > before.number() && next.effective().isBefore(now)) {
      LOG.warn(
          "{} took effect at {}; this peer may have missed the windows since.",
          next,
          next.effective());
    }
    return true;
  }

  private void takeUp() {
    Stamp stamp = stamp(file);
    if (!stamp.equals(seen)) {
      String text = TextFiles.read(file);
      Edition next = null;
      refusal = null;
      try {
        next = successor(editions, file, text);
      } catch (ConfigException e) {
        refusal = e;
      }
      if (next != null && !next.equals(editions.get(next.number()))) {
        TextFiles.createPrivateFolder(folder);
        TextFiles.replace(folder.resolve(next.number() + ".toml"), text);
        editions.put(next.number(), next);
      }
      seen = stamp; // not after a failure to read or write, which may pass by itself
    }
    if (refusal != null) {
      throw refusal;
    }
  }

  private static Edition successor(Map<Integer, Edition> editions, Path file, String text) {
    Edition next = FederationFile.parse(file.toString(), text);
    if (!editions.isEmpty()) {
      EditionChanges.check(new Editions(editions.values()), next, file.toString());
    }
    return next;
  }

  private static Stamp stamp(Path file) {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return new Stamp(found.lastModifiedTime(), found.size(), found.fileKey());
    } catch (IOException e) {
      FederationFile.checkPresent(file);
      throw TextFiles.unreadable(file, e);
    }
  }

  private static Path folder(PeerFile peer) {
    return peer.state().resolve("editions");
  }

  private static SortedMap<Integer, Edition> archived(Path folder) {
    SortedMap<Integer, Edition> editions = new TreeMap<>();
    if (Files.notExists(folder)) {
      return editions;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[0-9]*.toml")) {
      for (Path file : files) {
        Edition edition = FederationFile.read(file);
        if (!file.endsWith(edition.number() + ".toml")) {
          throw new ConfigException(
              file.toString(), "it holds " + edition, "restore it, or move it out of the archive");
        }
        editions.put(edition.number(), edition);
      }
    } catch (IOException e) {
      throw TextFiles.unreadable(folder, e);
    }
    return editions;
  }
}
