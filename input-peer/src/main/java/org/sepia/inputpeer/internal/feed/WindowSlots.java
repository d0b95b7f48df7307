package org.sepia.inputpeer.internal.feed;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Timing;

/** The windows of one feed that have not expired, by their start in Unix milliseconds. */
final class WindowSlots {
  private final String data;
  private final WindowRules rules;
  private final NavigableMap<Long, WindowTotals> slots = new TreeMap<>();

  /**
   * The values of {@link #slots} at the last {@link #extend}, to be searched without allocating.
   */
  private WindowTotals[] newestFirst = {};

  WindowSlots(String data, WindowRules rules) {
    this.data = data;
    this.rules = rules;
  }

  /** Oldest first. */
  Collection<WindowTotals> all() {
    return slots.values();
  }

  boolean has(long start) {
    return slots.containsKey(start);
  }

  /** Frees the totals of a window that is journalled, and says whether there is such a window. */
  boolean settle(long start) {
    WindowTotals slot = slots.get(start);
    if (slot != null) {
      // Another thread may be reading a closed slot, so it is replaced and not emptied.
      WindowTotals settled = new WindowTotals(slot.batch, rules);
      settled.stage = WindowTotals.Stage.SETTLED;
      slots.put(start, settled);
    }
    return slot != null;
  }

  /** Says whether any window went. */
  boolean expire(long now) {
    return slots.values().removeIf(slot -> slot.expires <= now || isPremature(slot, now));
  }

  @Nullable WindowTotals at(long time) {
    for (WindowTotals slot : newestFirst) {
      if (slot.holds(time)) {
        return slot;
      }
    }
    return null;
  }

  /** The first moment after this one at which a window starts or closes. */
  long boundaryAfter(long time) {
    long first = Long.MAX_VALUE;
    for (WindowTotals slot : newestFirst) {
      long next = slot.start > time ? slot.start : slot.closes;
      first = next > time ? Math.min(first, next) : first;
    }
    return first;
  }

  /** Whether only a clock that was ahead can have closed it, and nothing is lost with it. */
  private static boolean isPremature(WindowTotals slot, long now) {
    return slot.start > now && slot.stage != WindowTotals.Stage.OPEN && slot.entries.isEmpty();
  }

  /** Every window that has not expired, up to the one after the present. */
  void extend(Editions held, long now, boolean setBack, List<Long> settled) {
    Instant present = Instant.ofEpochMilli(now);
    Timing timing = held.atOrLatest(present).timing();
    boolean first = slots.isEmpty();
    // The windows from the present on are looked at again, as an edition may have come for them.
    Instant from = first ? present.minus(timing.keepShares()) : present;
    if (!first) {
      from = Comparators.min(from, slots.lastEntry().getValue().batch.end());
      from = Comparators.max(from, present.minus(timing.keepShares()));
    }
    for (Batch batch : held.ending(from, present.plus(timing.window().multipliedBy(2)))) {
      WindowTotals known = slots.get(batch.start().toEpochMilli());
      if (batch.group().equals(data) && (known == null || !known.batch.equals(batch))) {
        WindowTotals slot = new WindowTotals(batch, rules);
        if (setBack && slot.start <= now) { // its records so far were taken for late
          slot.fail(
              new BadInputException(
                  "Data source " + data,
                  "the clock was set back during the window",
                  "wait for the next"));
        }
        add(slot, now, settled);
      }
    }
    newestFirst = slots.descendingMap().values().toArray(WindowTotals[]::new);
  }

  private void add(WindowTotals slot, long now, List<Long> settled) {
    Collection<WindowTotals> displaced =
        slots.values().stream()
            .filter(old -> old.start < slot.end && slot.start < old.end)
            .toList();
    if (displaced.stream().anyMatch(old -> !old.entries.isEmpty() || old.start <= now)) {
      slot.fail(
          new BadInputException(
              "Data source " + data,
              "the edition changed while the window was open",
              "wait for the next"));
    }
    displaced.forEach(old -> slots.remove(old.start));
    if (slot.start <= now && settled.contains(slot.start)) {
      slot.stage = WindowTotals.Stage.SETTLED_BEFORE;
    }
    slots.put(slot.start, slot);
  }
}
