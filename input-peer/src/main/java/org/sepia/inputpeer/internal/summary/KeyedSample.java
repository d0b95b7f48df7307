package org.sepia.inputpeer.internal.summary;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;

/**
 * The first so many keys in the order of a keyed hash, with their total weights. Members that must
 * leave keys out thereby keep the same ones, so what they have in common is still found at the rate
 * at which the busiest of them keeps keys. Each window has another order.
 *
 * <p>The last hash that is kept only ever falls, so a key that is kept has never been dropped.
 */
public final class KeyedSample {
  private static final int LEAST_ROOM = 1 << 10;

  private final int limit;
  private final HashFunction order;
  private final Predicate<Key> wanted;
  private long[] hashes = new long[0];
  private Key[] keys = {};
  private long[] weights = new long[0];
  private int size;

  /** An open hash table of places in those arrays, counted from 1. */
  private int[] index = new int[1];

  private long lastHash = Long.MAX_VALUE;

  /** Of as many of the wanted keys as a job takes, in the order of its hash key. */
  public KeyedSample(Job job, Predicate<Key> wanted) {
    this.limit = job.bounds().length();
    this.wanted = wanted;
    ByteBuffer key = ByteBuffer.wrap(job.hashKey());
    order =
        Hashing.sipHash24(
            ~key.getLong(),
            key.getLong()); // not the buckets' function, or a sample would crowd some
  }

  /** Takes a key in the form of {@link KeyBytes}. */
  public void add(byte[] key, long weight) {
    long hash = order.hashBytes(key).asLong() >>> 1;
    if (hash <= lastHash && size == hashes.length) {
      makeRoom();
    }
    if (hash > lastHash) {
      return;
    }
    int slot = slotOf(hash, key);
    int place = index[slot] - 1;
    if (place >= 0) {
      weights[place] = LongMath.saturatedAdd(weights[place], weight);
      return;
    }
    Key parsed = KeyBytes.key(key);
    if (wanted.test(parsed)) {
      hashes[size] = hash;
      keys[size] = parsed;
      weights[size] = weight;
      index[slot] = ++size;
    }
  }

  /** Where the index has a key, or else would. */
  private int slotOf(long hash, byte[] key) {
    for (int slot = (int) hash & (index.length - 1); ; slot = (slot + 1) & (index.length - 1)) {
      int place = index[slot] - 1;
      if (place < 0 || (hashes[place] == hash && Arrays.equals(KeyBytes.of(keys[place]), key))) {
        return slot;
      }
    }
  }

  /** Grows the arrays, up to half as much again as the limit. */
  private void makeRoom() {
    cutToLimit();
    int room = LEAST_ROOM + (int) Math.min(4L * size, limit * 3L / 2);
    hashes = Arrays.copyOf(hashes, room);
    keys = Arrays.copyOf(keys, room);
    weights = Arrays.copyOf(weights, room);
    index = new int[IntMath.ceilingPowerOfTwo(room + room / 3)];
    for (int place = 0; place < size; place++) {
      int slot = (int) hashes[place] & (index.length - 1);
      while (index[slot] != 0) {
        slot = (slot + 1) & (index.length - 1);
      }
      index[slot] = place + 1;
    }
  }

  /** Drops the keys beyond the limit, which leaves the index stale. */
  private void cutToLimit() {
    if (size <= limit) {
      return;
    }
    long[] sorted = Arrays.copyOf(hashes, size);
    Arrays.sort(sorted);
    // Keys with one hash go together, so that the order of arrival decides nothing.
    lastHash = Math.min(sorted[limit - 1], sorted[limit] - 1);
    int kept = 0;
    for (int place = 0; place < size; place++) {
      if (hashes[place] <= lastHash) {
        hashes[kept] = hashes[place];
        keys[kept] = keys[place];
        weights[kept++] = weights[place];
      }
    }
    size = kept;
  }

  /** The events. Add nothing after this. */
  public Input drain() {
    cutToLimit();
    ImmutableMap.Builder<Key, Long> events = ImmutableMap.builderWithExpectedSize(size);
    for (int place = 0; place < size; place++) {
      events.put(keys[place], weights[place]);
    }

    return Input.events(events.buildOrThrow());
  }

  /** After {@link #drain}, if keys were left out: about how many there were in all. */
  public OptionalLong estimate() {
    return lastHash == Long.MAX_VALUE
        ? OptionalLong.empty()
        : OptionalLong.of(Math.max(limit + 1L, Math.round(limit * (0x1p63 / (lastHash + 1.0)))));
  }
}
