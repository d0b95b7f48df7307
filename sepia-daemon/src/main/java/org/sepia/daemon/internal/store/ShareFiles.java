package org.sepia.daemon.internal.store;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.internal.window.StoredShares;

/**
 * Shares on disk, a folder for each batch. Its name begins with its expiry, so shares are deleted
 * on time even if no journal or edition knows of them. Any thread may call.
 */
public final class ShareFiles implements ShareStore {
  private static final int VERSION = 1;

  /** "SHR" and the version. A CRC-32C of the shares follows, and then they do. */
  private static final int MAGIC = 0x53485200 | VERSION;

  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private final Path root;

  /** In the folder {@code shares} of a peer's state. */
  public ShareFiles(Path state) {
    root = PrivateFiles.folder(state.resolve("shares"));
  }

  @Override
  public void write(Batch batch, String member, UUID submission, byte[] shares) {
    PrivateFiles.folder(folder(batch));
    ByteBuffer content = ByteBuffer.allocate(HEADER_BYTES + shares.length);
    content.putInt(MAGIC).putInt(Hashing.crc32c().hashBytes(shares).asInt()).put(shares);
    PrivateFiles.write(file(batch, member, submission), content.array());
  }

  @Override
  public Optional<byte[]> read(Batch batch, String member, UUID submission) {
    Path file = file(batch, member, submission);
    return sizeIfWhole(file).map(size -> read(file, 0, size));
  }

  @Override
  public Optional<StoredShares> open(Batch batch, String member, UUID submission) {
    Path file = file(batch, member, submission);
    return sizeIfWhole(file).map(size -> (from, to) -> read(file, from, to));
  }

  private static Optional<Integer> sizeIfWhole(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_BYTES));
      int magic = header.remaining() == HEADER_BYTES ? header.getInt() : 0;
      if (magic >>> Byte.SIZE == MAGIC >>> Byte.SIZE && magic > MAGIC) {
        throw StorageException.ofLaterRelease(file, magic & 0xff);
      }
      CRC32C crc = new CRC32C();
      long size = new CheckedInputStream(in, crc).transferTo(OutputStream.nullOutputStream());
      return magic == MAGIC && size > 0 && header.getInt() == (int) crc.getValue()
          ? Optional.of(Math.toIntExact(size))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  private static byte[] read(Path file, int from, int to) {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      byte[] shares = new byte[to - from];
      in.seek(HEADER_BYTES + (long) from);
      in.readFully(shares);
      return shares;
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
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
            + batch.data());
  }

  /** The federation file allows only names that are safe in a path. */
  private Path file(Batch batch, String member, UUID submission) {
    return folder(batch).resolve(member + "." + submission);
  }

  private static void deleteFolder(Path folder) {
    try {
      for (Path file : list(folder)) {
        Files.deleteIfExists(file);
      }
      Files.deleteIfExists(folder);
    } catch (IOException e) {
      throw new StorageException(folder, e);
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
