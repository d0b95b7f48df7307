package org.sepia.inputpeer.internal.summary;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The heap that some tables of keys may take together. When they pass it, the largest is halved, so
 * a flood in one job or window costs the others nothing. It is for the thread that adds to them.
 */
public final class KeyBudget {
  /** What a process takes before it reads anything. */
  private static final long BASE = 32 << 20;

  private final long limit;
  private List<HeavyKeys> tables = List.of();
  private long used;
  private long dropped;

  /** Of so many bytes. */
  public KeyBudget(long limit) {
    this.limit = Math.max(0, limit);
  }

  /** The bytes for reading one file or folder, where the process reads nothing else. */
  public static long forFiles() {
    long heap = Runtime.getRuntime().maxMemory();
    return Math.max(heap / 8, (heap - BASE) / 4 * 3);
  }

  /** Applies to these tables from now on, and to no others. */
  public void cover(List<HeavyKeys> all) {
    tables = List.copyOf(all);
    tables.forEach(table -> table.chargeTo(this));
    used = tables.stream().mapToLong(HeavyKeys::bytes).sum();
  }

  void charge(long bytes) {
    used += bytes;
    while (used > limit) {
      Collections.max(tables, Comparator.comparingLong(HeavyKeys::bytes)).halve();
    }
  }

  void release(long bytes, long droppedKeys) {
    used -= bytes;
    dropped += droppedKeys;
  }

  /** How many keys its tables have dropped. */
  public long dropped() {
    return dropped;
  }
}
