package org.sepia.files.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * Writes a file so that nobody ever sees a part of it, on any file system. The content goes into a
 * hidden draft that only its owner can read, which is then renamed.
 */
public final class AtomicFiles {
  public static final String PRIVATE = "rw-------";
  public static final String PUBLIC = "rw-r--r--";

  private static final CopyOption[] REPLACING = {ATOMIC_MOVE, REPLACE_EXISTING};

  private interface Access {
    void give(PosixFileAttributeView draft) throws IOException;
  }

  private AtomicFiles() {}

  /**
   * Replaces a private file that has one writer, and with it any draft that a crash has left.
   *
   * @param durable whether it must be on disk on return
   */
  public static void replacePrivate(Path file, byte[] content, boolean durable) throws IOException {
    Path draft = file.resolveSibling("." + file.getFileName() + ".partial");
    Files.deleteIfExists(draft);
    write(draft, file, content, durable, view -> {}, REPLACING);
  }

  /** Writes a file that must not exist yet. It is on disk on return. */
  public static void create(Path file, byte[] content, String rights) throws IOException {
    write(uniqueDraft(file), file, content, true, access(rights));
  }

  /**
   * Replaces a file as an editor does, keeping its owner, its rights and any link to it. A new file
   * is public. It is on disk on return.
   */
  public static void replace(Path file, byte[] content) throws IOException {
    boolean exists = Files.exists(file);
    Path real = exists ? file.toRealPath() : file;
    Access access = exists ? draft -> inherit(draft, real) : access(PUBLIC);
    write(uniqueDraft(real), real, content, true, access, REPLACING);
  }

  /** What gives a new file or folder these rights, where the file system has any. */
  public static FileAttribute<?>[] mode(Path path, String rights) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(rights))
        }
        : new FileAttribute<?>[0];
  }

  public static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** The folder that holds a file. */
  public static Path folder(Path file) {
    return Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
  }

  private static void write(
      Path draft, Path file, byte[] content, boolean durable, Access access, CopyOption... move)
      throws IOException {
    try {
      try (FileChannel out =
          FileChannel.open(draft, Set.of(CREATE_NEW, WRITE), mode(file, PRIVATE))) {
        // In pieces, as the JDK keeps a direct buffer the size of each thread's largest write.
        for (int at = 0; at < content.length; ) {
          at += out.write(ByteBuffer.wrap(content, at, Math.min(1 << 18, content.length - at)));
        }
        if (durable) {
          out.force(true);
        }
      }
      if (isPosix(file)) {
        access.give(
            Files.getFileAttributeView(
                draft, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS));
      }
      Files.move(draft, file, move);
    } finally {
      Files.deleteIfExists(draft);
    }
    if (durable) {
      syncFolder(file);
    }
  }

  /** Replaces a file by a draft that is on disk. The new name is too, on return. */
  public static void rename(Path draft, Path file) throws IOException {
    Files.move(draft, file, REPLACING);
    syncFolder(file);
  }

  /** Puts a file's name on disk, after it was made or renamed. */
  private static void syncFolder(Path file) throws IOException {
    if (isPosix(file)) { // elsewhere a folder cannot be opened
      try (FileChannel folder = FileChannel.open(folder(file))) {
        folder.force(true);
      }
    }
  }

  private static Path uniqueDraft(Path file) {
    return file.resolveSibling("." + UUID.randomUUID() + ".tmp");
  }

  private static Access access(String rights) {
    return draft -> draft.setPermissions(PosixFilePermissions.fromString(rights));
  }

  private static void inherit(PosixFileAttributeView draft, Path file) throws IOException {
    PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
    draft.setPermissions(old.permissions());
    try {
      draft.setGroup(old.group());
      draft.setOwner(old.owner());
    } catch (IOException e) {
      // Only root can give a file away. Anybody else becomes its owner, as with an editor.
    }
  }
}
