package org.sepia.daemon.internal.store;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The disk is full or failing. What was being written is as if it had never been tried. */
public sealed class StorageException extends UncheckedIOException permits DamagedJournalException {
  /** For a file, with the system's own words for what went wrong. */
  public StorageException(Object file, Exception cause) {
    super(
        "%s cannot be used (%s); check the disk's free space and the folder's permissions."
            .formatted(file, cause.getMessage()),
        cause instanceof IOException failure ? failure : new IOException(cause));
  }

  StorageException(String sentence) {
    super(sentence, new IOException(sentence));
  }

  /** The file is whole as far as anyone can tell, and must not be taken for a damaged one. */
  public static StorageException ofLaterRelease(Object file, int version) {
    return new StorageException(
        "%s has version %s, which a later release wrote; upgrade SEPIA.".formatted(file, version));
  }
}
