package org.sepia.inputpeer.internal.feed;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.live.LiveFlows;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Timing;

/**
 * How a continuous feed is cut into windows.
 *
 * @param lateness how long after its end a window takes records, or null for half the deadline
 * @param time which window a record counts in
 * @param submitsPartial whether a window is shared although a source or a part missed some of it
 * @param submitsSilent whether a window without the records that jobs count is shared, as zeros
 * @param maxKeys how many distinct keys a job keeps for a window
 */
public record WindowRules(
    @Nullable Duration lateness,
    Time time,
    boolean submitsPartial,
    boolean submitsSilent,
    int maxKeys) {
  public static final List<String> KEYS =
      List.of("lateness", "time", "partial", "silent", "max-keys");

  /** Which window a record counts in. */
  public enum Time {
    /** That of its end, or if that had closed, that of its arrival. */
    AUTO,
    /** That of its end, or none. */
    END,
    /** That of its arrival. */
    ARRIVAL
  }

  public static WindowRules of(ConfigTable table) {
    return new WindowRules(
        table.duration("lateness").orElse(null),
        Time.valueOf(table.choice("time", "auto", "end", "arrival").toUpperCase(Locale.ROOT)),
        table.choice("partial", "abstain", "submit").equals("submit"),
        // The windows between two scans have nothing, and a scan without a result is a gap.
        table.has("silent")
            ? table.choice("silent", "abstain", "submit").equals("submit")
            : table.has(ScanSources.KEY),
        (int) table.number("max-keys", 1000, 100_000_000, 1_000_000));
  }

  /**
   * Refuses an allowance that leaves no time to share the window, or for an interface to report.
   */
  public void checkFits(Timing timing, ConfigTable table) {
    if (lateness != null && lateness.compareTo(longest(timing)) > 0) {
      throw table.error(
          "lateness",
          "this is more than three fifths of the federation's deadline of "
              + Timing.spell(timing.deadline()),
          "shorten it, or have the deadline raised");
    }
    if (table.has("interface")
        && time == Time.END
        && allowance(timing).compareTo(LiveFlows.DELAY) < 0) {
      throw table.error(
          "lateness",
          "an interface's flows come up to %s after their end, so with a lateness of %s many would be lost"
              .formatted(Timing.spell(LiveFlows.DELAY), allowance(timing).toSeconds() + "s"),
          "raise lateness, or leave out time");
    }
  }

  /** Cut short if an edition with a shorter deadline has come since the check. */
  Duration allowance(Timing timing) {
    return lateness == null
        ? timing.deadline().dividedBy(2)
        : Comparators.min(lateness, longest(timing));
  }

  /** The settings on which a record's window depends, to be compared across a restart. */
  String placement() {
    return time + (lateness == null ? "" : " " + lateness);
  }

  /** When a window stops taking records. */
  Instant closes(Batch batch) {
    return batch.end().plus(allowance(batch.edition().timing()));
  }

  private static Duration longest(Timing timing) {
    return timing.deadline().multipliedBy(3).dividedBy(5);
  }
}
