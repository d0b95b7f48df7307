package org.sepia.daemon.internal.store;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.sepia.federation.internal.edition.Batch;

/** Shares of a peer that never restarts. The arrays are kept, not copied. */
public final class MemoryShares implements ShareStore {
  private record Slot(Batch batch, String member, UUID submission) {}

  private final Map<Slot, byte[]> held = new ConcurrentHashMap<>();

  @Override
  public void write(Batch batch, String member, UUID submission, byte[] shares) {
    held.put(new Slot(batch, member, submission), shares);
  }

  @Override
  public Optional<byte[]> read(Batch batch, String member, UUID submission) {
    return Optional.ofNullable(held.get(new Slot(batch, member, submission)));
  }

  /** Lets go of shares that their privacy peer has, and will not ask for again. */
  public void delete(String member, UUID submission) {
    held.keySet()
        .removeIf(slot -> slot.member.equals(member) && slot.submission.equals(submission));
  }

  @Override
  public void delete(Batch batch) {
    held.keySet().removeIf(slot -> slot.batch.equals(batch));
  }

  @Override
  public void expire(Instant now) {
    held.keySet().removeIf(slot -> !slot.batch.expiry().isAfter(now));
  }

  @Override
  public long bytes() {
    return held.values().stream().mapToLong(shares -> shares.length).sum();
  }
}
