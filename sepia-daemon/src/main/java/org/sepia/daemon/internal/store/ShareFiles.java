package org.sepia.daemon.internal.store;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.internal.window.StoredShares;

/**
 * Shares on disk, a folder for each batch. Its name begins with its expiry, so shares are deleted
 * on time even if no journal or edition knows of them. Any thread may call.
 */
public final class ShareFiles implements ShareStore {
  private final Path root;

  /** In the folder {@code shares} of a peer's state. */
  public ShareFiles(Path state) {
    root = PrivateFiles.folder(state.resolve("shares"));
  }

  @Override
  public Draft draft(Batch batch, String member, UUID submission, int size) {
    PrivateFiles.folder(folder(batch));
    return new ShareFile.Writer(file(batch, member, submission));
  }

  @Override
  public void deleteDrafts() {
    for (Path folder : list(root)) {
      list(folder).stream().filter(ShareFile::isDraft).forEach(ShareFiles::deletePath);
    }
  }

  @Override
  public Optional<byte[]> read(Batch batch, String member, UUID submission) {
    return ShareFile.open(file(batch, member, submission)).map(ShareFile::readAll);
  }

  @Override
  public Optional<StoredShares> open(Batch batch, String member, UUID submission) {
    return ShareFile.open(file(batch, member, submission)).map(StoredShares.class::cast);
  }

  @Override
  public void delete(Batch batch) {
    deleteFolder(folder(batch));
  }

  @Override
  public void expire(Instant now) {
    for (Path folder : list(root)) {
      String name = String.valueOf(folder.getFileName());
      Long expiry = Longs.tryParse(name.substring(0, Math.max(0, name.indexOf('-'))));
      if (expiry != null && expiry <= now.getEpochSecond()) {
        deleteFolder(folder);
      }
    }
  }

  @Override
  public long bytes() {
    long total = 0;
    for (Path folder : list(root)) {
      for (Path file : list(folder)) {
        try {
          total += Files.size(file);
        } catch (NoSuchFileException e) {
          // Deleted meanwhile.
        } catch (IOException e) {
          throw new StorageException(file, e);
        }
      }
    }
    return total;
  }

  private Path folder(Batch batch) {
    return root.resolve(
        batch.expiry().getEpochSecond()
            + "-"
            + batch.start().getEpochSecond()
            + "-"
            + batch.group());
  }

  /** The federation file allows only names that are safe in a path. */
  private Path file(Batch batch, String member, UUID submission) {
    return folder(batch).resolve(member + "." + submission);
  }

  private static void deleteFolder(Path folder) {
    list(folder).forEach(ShareFiles::deletePath);
    deletePath(folder);
  }

  private static void deletePath(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw new StorageException(path, e);
    }
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (IOException e) {
      throw new StorageException(folder, e);
    }
  }
}
