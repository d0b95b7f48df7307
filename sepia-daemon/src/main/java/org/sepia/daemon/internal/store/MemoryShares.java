package org.sepia.daemon.internal.store;

import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.internal.window.StoredShares;

/** Shares of a peer that never restarts. An array that holds all is kept, not copied. */
public final class MemoryShares implements ShareStore {
  private record Slot(Batch batch, String member, UUID submission) {}

  private final Map<Slot, byte[]> held = new ConcurrentHashMap<>();

  @Override
  public Draft draft(Batch batch, String member, UUID submission, int size) {
    return new Draft() {
      private byte[] whole = {};
      private int end;

      @Override
      public void append(byte[] shares) {
        if (end == 0) {
          whole = shares.length == size ? shares : Arrays.copyOf(shares, size);
        } else {
          System.arraycopy(shares, 0, whole, end, shares.length);
        }
        end += shares.length;
      }

      @Override
      public byte[] read(int from, int to) {
        return StoredShares.of(whole).read(from, to);
      }

      @Override
      public void keep() {
        held.put(new Slot(batch, member, submission), whole);
      }

      @Override
      public void close() {}
    };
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
