package org.sepia.inputpeer.internal.summary;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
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
  private static final int LEAST_ROOM = 1 << 16;
  private static final Comparator<Entry> ORDER =
      (a, b) -> a.hash != b.hash ? Long.compare(a.hash, b.hash) : Arrays.compare(a.key, b.key);

  private static final class Entry {
    final long hash;
    final byte[] key;
    long weight;
    boolean checked;

    Entry(long hash, byte[] key, long weight) {
      this.hash = hash;
      this.key = key;
      this.weight = weight;
    }
  }

  private final int limit;
  private final HashFunction order;
  private final Predicate<Key> wanted;
  private final List<Entry> entries = new ArrayList<>();
  private int room = LEAST_ROOM;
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
    if (hash <= lastHash) {
      entries.add(new Entry(hash, key, weight));
      if (entries.size() >= room) {
        compact();
      }
    }
  }

  private void compact() {
    entries.sort(ORDER);
    int kept = 0;
    for (Entry entry : entries) {
      Entry last = kept == 0 ? null : entries.get(kept - 1);
      if (last != null && ORDER.compare(last, entry) == 0) {
        last.weight = LongMath.saturatedAdd(last.weight, entry.weight);
      } else if (entry.checked || wanted.test(KeyBytes.key(entry.key))) {
        if (last != null && kept == limit) {
          lastHash = last.hash;
          break;
        }
        entry.checked = true;
        entries.set(kept++, entry);
      }
    }
    entries.subList(kept, entries.size()).clear();
    room = kept + Math.max(LEAST_ROOM, kept / 2);
  }

  /** Empties it into the events. Add nothing after this. */
  public Input drain() {
    compact();
    ImmutableMap.Builder<Key, Long> events = ImmutableMap.builderWithExpectedSize(entries.size());
    while (!entries.isEmpty()) {
      Entry entry = entries.remove(entries.size() - 1);
      events.put(KeyBytes.key(entry.key), entry.weight);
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
