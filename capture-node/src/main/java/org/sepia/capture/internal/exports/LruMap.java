package org.sepia.capture.internal.exports;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map that makes room by forgetting what has gone unused the longest, and counts that. */
final class LruMap<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;
  private final Runnable onForgetting;

  LruMap(int capacity, Runnable onForgetting) {
    this.capacity = capacity;
    this.onForgetting = onForgetting;
  }

  LruMap(int capacity, ExportProblemCounts problems) {
    this(capacity, () -> problems.add(ExportProblem.FORGOTTEN));
  }

  @Nullable V get(K key) {
    return entries.get(key);
  }

  V get(K key, Supplier<V> ifAbsent) {
    V value = entries.get(key);
    if (value == null) {
      value = ifAbsent.get();
      put(key, value);
    }
    return value;
  }

  void put(K key, V value) {
    entries.put(key, value);
    if (entries.size() > capacity) {
      Iterator<K> eldest = entries.keySet().iterator();
      eldest.next();
      eldest.remove();
      onForgetting.run();
    }
  }

  @Nullable V remove(K key) {
    return entries.remove(key);
  }
}
