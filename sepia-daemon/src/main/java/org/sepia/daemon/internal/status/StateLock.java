package org.sepia.daemon.internal.status;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.config.ConfigException;

/** Keeps a second process out of a state folder. The system lets go if the first is killed. */
public final class StateLock implements AutoCloseable {
  private static final String NAME = "lock";

  /** {@link #isHeld} in another process takes the lock for an instant, so one try is too few. */
  private static final int TRIES = 10;

  private static final Duration BETWEEN_TRIES = Duration.ofMillis(20);

  /** This process must not open these again: closing any descriptor of a file drops its lock. */
  private static final Set<Path> HELD = new HashSet<>();

  private final Path file;
  private final FileChannel channel;

  private StateLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /**
   * Locks a folder that exists.
   *
   * @throws ConfigException if it is locked already
   */
  public static StateLock acquire(Path state) {
    synchronized (HELD) {
      try {
        Path file = state.toRealPath().resolve(NAME);
        PrivateFiles.touch(file);
        for (int i = 0; i < TRIES && !HELD.contains(file); i++) {
          FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
          try {
            if (channel.tryLock() != null) {
              HELD.add(file);
              return new StateLock(file, channel);
            }
          } finally {
            if (!HELD.contains(file)) {
              channel.close();
            }
          }
          Uninterruptibles.sleepUninterruptibly(BETWEEN_TRIES);
        }
      } catch (IOException e) {
        throw new StorageException(state, e);
      }
    }
    throw new ConfigException(
        state.toString(),
        "another sepia process is using this state folder",
        "stop it first ('sepia status' shows its process id), or give each peer its own folder");
  }

  /** Whether a daemon is running on the folder. */
  public static boolean isHeld(Path state) {
    synchronized (HELD) {
      try {
        Path file = state.toRealPath().resolve(NAME);
        if (HELD.contains(file)) {
          return true;
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
          return channel.tryLock(0, Long.MAX_VALUE, true) == null;
        }
      } catch (NoSuchFileException e) {
        return false;
      } catch (IOException e) {
        throw new StorageException(state, e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      HELD.remove(file);
      channel.close();
    }
  }
}
