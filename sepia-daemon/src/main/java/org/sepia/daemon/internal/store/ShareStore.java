package org.sepia.daemon.internal.store;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.internal.window.StoredShares;

/** The shares that a peer holds. Any thread may call; a failure is a {@link StorageException}. */
public interface ShareStore {
  /** Shares that are being written, by one thread. What has been appended can be read. */
  interface Draft extends StoredShares, AutoCloseable {
    /** The array must not be changed afterwards. */
    void append(byte[] shares);

    /** Stores the shares, which are complete. */
    void keep();

    /** Discards them, unless they were kept. It never fails. */
    @Override
    void close();
  }

  /** Begins to store so many bytes of a submission that come from a member, or are for it. */
  Draft draft(Batch batch, String member, UUID submission, int size);

  /** Stores them in one step. */
  default void write(Batch batch, String member, UUID submission, byte[] shares) {
    try (Draft draft = draft(batch, member, submission, shares.length)) {
      draft.append(shares);
      draft.keep();
    }
  }

  /** Deletes the drafts that a crash has left. Nobody may be writing. */
  default void deleteDrafts() {}

  /** What was written, or nothing if it is gone or damaged. The array must not be changed. */
  Optional<byte[]> read(Batch batch, String member, UUID submission);

  /** The same, to be read a part at a time until the batch is deleted. */
  default Optional<StoredShares> open(Batch batch, String member, UUID submission) {
    return read(batch, member, submission).map(StoredShares::of);
  }

  void delete(Batch batch);

  /** Deletes all that has expired. */
  void expire(Instant now);

  /** The size of all that is stored. */
  long bytes();
}
