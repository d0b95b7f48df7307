package org.sepia.daemon.internal.store;

/** A journal is corrupt. It no longer tells what was shared or voted, so its peer must stop. */
public final class DamagedJournalException extends StorageException {
  DamagedJournalException(String file) {
    super(
        "The journal %s is corrupt. With the peer stopped, move it and any -wal and -shm file beside it away, and restore it from a backup or start with none."
            .formatted(file));
  }
}
