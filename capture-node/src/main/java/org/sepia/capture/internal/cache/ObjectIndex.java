package org.sepia.capture.internal.cache;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Download;

/**
 * Finds objects by name. Most of the time goes to waiting for memory, so unlike a {@code HashMap}
 * it takes several names at once.
 */
final class ObjectIndex {
  /** Few enough for their objects to stay in a core's cache. */
  static final int BATCH = 128;

  /** Each at its number. */
  final List<CachedObject> objects = new ArrayList<>();

  /** Random, so that whoever chooses URLs cannot aim at one slot. No result depends on it. */
  private final long seed = ThreadLocalRandom.current().nextLong();

  private final int[] hashes = new int[BATCH];
  private @Nullable CachedObject[] slots = new CachedObject[1024];

  @SuppressWarnings(
      "UnusedVariable") // keeps the compiler from dropping the loads that warm the cache
  private long warmed;

  /**
   * Sets {@code found} to the objects of up to {@link #BATCH} downloads, and makes the new ones.
   */
  void find(Download[] downloads, int from, int count, @Nullable CachedObject[] found) {
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(downloads[from + i].object());
    }
    // The loads of each loop do not depend on each other, so their cache misses overlap.
    for (int i = 0; i < count; i++) {
      found[i] = slots[hashes[i] & (slots.length - 1)];
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      CachedObject first = found[i];
      sum += first == null ? 0 : first.name.length() + first.lastMillis;
    }
    warmed = sum;
    for (int i = 0; i < count; i++) {
      found[i] = find(downloads[from + i].object(), hashes[i]);
    }
  }

  private CachedObject find(String name, int hash) {
    int slot = hash & (slots.length - 1);
    for (CachedObject object;
        (object = slots[slot]) != null;
        slot = (slot + 1) & (slots.length - 1)) {
      if (object.hash == hash && object.name.equals(name)) {
        return object;
      }
    }
    CachedObject object = new CachedObject(name, hash, objects.size());
    slots[slot] = object;
    objects.add(object);
    if (3L * objects.size() > slots.length) {
      grow();
    }
    return object;
  }

  private void grow() {
    slots = new CachedObject[2 * slots.length];
    for (CachedObject object : objects) {
      int slot = object.hash & (slots.length - 1);
      while (slots[slot] != null) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = object;
    }
  }

  private int hash(String name) {
    long hash = seed;
    for (int i = 0; i < name.length(); i++) {
      hash = (hash ^ name.charAt(i)) * 0x9e37_79b9_7f4a_7c15L;
      hash ^= hash >>> 32;
    }
    return (int) hash;
  }
}
