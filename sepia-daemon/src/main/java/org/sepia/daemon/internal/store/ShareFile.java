package org.sepia.daemon.internal.store;

import static com.google.common.base.Preconditions.checkPositionIndexes;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.ImmutableIntArray;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.sepia.files.internal.AtomicFiles;
import org.sepia.internal.window.StoredShares;

/**
 * A file of shares that was whole when it was opened. A computation may read it for minutes after
 * that, so each read is checked against what its blocks held then.
 */
final class ShareFile implements StoredShares {
  private static final int VERSION = 1;

  /** "SHR" and the version. A CRC-32C of the shares follows, and then they do. */
  private static final int MAGIC = 0x53485200 | VERSION;

  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int BLOCK_BYTES = 4096;

  /** The JDK copies all that is read or written at once into native memory. */
  private static final int BUFFER_BYTES = 1 << 18;

  private static final String DRAFT = ".partial";

  private final Path file;
  private final int size;
  private final ImmutableIntArray checksums;

  private ShareFile(Path file, int size, ImmutableIntArray checksums) {
    this.file = file;
    this.size = size;
    this.checksums = checksums;
  }

  /** Nothing if the file is gone or damaged. */
  static Optional<ShareFile> open(Path file) {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES)) {
      ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_BYTES));
      int magic = header.remaining() == HEADER_BYTES ? header.getInt() : 0;
      if (magic >>> Byte.SIZE == MAGIC >>> Byte.SIZE && magic > MAGIC) {
        throw StorageException.ofLaterRelease(file, magic & 0xff);
      }
      CRC32C crc = new CRC32C();
      ImmutableIntArray.Builder checksums = ImmutableIntArray.builder();
      byte[] block = new byte[BLOCK_BYTES];
      long size = 0;
      for (int count; (count = in.readNBytes(block, 0, BLOCK_BYTES)) > 0; size += count) {
        crc.update(block, 0, count);
        checksums.add(checksum(block, 0, count));
      }
      return magic == MAGIC && size > 0 && header.getInt() == (int) crc.getValue()
          ? Optional.of(new ShareFile(file, Math.toIntExact(size), checksums.build()))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  private static int checksum(byte[] bytes, int from, int count) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, count);
    return (int) crc.getValue();
  }

  byte[] readAll() {
    return read(0, size);
  }

  @Override
  public byte[] read(int from, int to) {
    checkPositionIndexes(from, to, size);
    int start = from - from % BLOCK_BYTES;
    byte[] blocks = readRaw(file, start, Math.min(size, to + Math.floorMod(-to, BLOCK_BYTES)));
    for (int at = 0; at < blocks.length; at += BLOCK_BYTES) {
      if (checksum(blocks, at, Math.min(BLOCK_BYTES, blocks.length - at))
          != checksums.get((start + at) / BLOCK_BYTES)) {
        throw new StorageException(file + " has changed while it was in use; check the disk.");
      }
    }
    return StoredShares.of(blocks).read(from - start, to - start);
  }

  private static byte[] readRaw(Path file, int from, int to) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] shares = new byte[to - from];
      in.skipNBytes(HEADER_BYTES + (long) from);
      for (int at = 0; at < shares.length; at += BUFFER_BYTES) {
        ByteStreams.readFully(in, shares, at, Math.min(BUFFER_BYTES, shares.length - at));
      }
      return shares;
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  static boolean isDraft(Path file) {
    return file.toString().endsWith(DRAFT);
  }

  /** Writes a hidden file, which is renamed once it is whole. It holds no descriptor meanwhile. */
  static final class Writer implements ShareStore.Draft {
    private final Path file;
    private final Path draft;
    private final CRC32C crc = new CRC32C();
    private long end = HEADER_BYTES;

    Writer(Path file) {
      this.file = file;
      draft = file.resolveSibling("." + file.getFileName() + DRAFT);
      close();
      PrivateFiles.touch(draft);
    }

    @Override
    public void append(byte[] shares) {
      write(shares, end, false);
      crc.update(shares);
      end += shares.length;
    }

    private void write(byte[] bytes, long position, boolean durable) {
      try (FileChannel out = FileChannel.open(draft, WRITE).position(position)) {
        for (int at = 0; at < bytes.length; ) {
          at += out.write(ByteBuffer.wrap(bytes, at, Math.min(BUFFER_BYTES, bytes.length - at)));
        }
        if (durable) {
          out.force(true);
        }
      } catch (IOException e) {
        throw new StorageException(file, e);
      }
    }

    @Override
    public byte[] read(int from, int to) {
      return readRaw(draft, from, to);
    }

    @Override
    public void keep() {
      ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
      write(header.putInt(MAGIC).putInt((int) crc.getValue()).array(), 0, true);
      try {
        AtomicFiles.rename(draft, file);
      } catch (IOException e) {
        throw new StorageException(file, e);
      }
    }

    @Override
    public void close() {
      try {
        Files.deleteIfExists(draft);
      } catch (IOException e) {
        // It goes with its batch's folder, whose deletion is tried until it succeeds.
      }
    }
  }
}
