package org.sepia.daemon.internal.store;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.internal.window.StoredShares;

/** The shares that a peer holds. Any thread may call; a failure is a {@link StorageException}. */
public interface ShareStore {
  /** Stores the shares of a submission that come from a member, or are for it. */
  void write(Batch batch, String member, UUID submission, byte[] shares);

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
