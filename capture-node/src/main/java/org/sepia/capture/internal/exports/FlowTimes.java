package org.sepia.capture.internal.exports;

import java.util.concurrent.TimeUnit;
import org.sepia.capture.internal.flow.FlowRecord;

/** Turns the many ways to tell a flow's time into milliseconds since 1970. */
final class FlowTimes {
  static final long UNKNOWN = 0;

  private static final long OLDEST_END = TimeUnit.DAYS.toMillis(7);
  private static final long LATEST_END = TimeUnit.HOURS.toMillis(1);
  private static final long LONGEST_FLOW = TimeUnit.DAYS.toMillis(24);
  private static final long SECONDS_FROM_1900_TO_1970 = 2_208_988_800L;

  private FlowTimes() {}

  /** Uptimes wrap after 49.7 days, so only their difference modulo 2^32 means anything. */
  static long ofUptime(long uptime, long uptimeAtExport, long exportMillis) {
    return exportMillis - (int) (uptimeAtExport - uptime);
  }

  /** NTP's seconds wrap in 2036, and are taken modulo 2^32 likewise. */
  static long ofNtp(long timestamp) {
    long seconds = ((timestamp >>> 32) - SECONDS_FROM_1900_TO_1970) & 0xffff_ffffL;
    return seconds * 1000 + (((timestamp & 0xffff_ffffL) * 1000) >>> 32);
  }

  /** Gives a flow its times, or the export's where they are unknown or not to be believed. */
  static void set(
      FlowRecord flow, long start, long end, long exportMillis, ExportProblemCounts problems) {
    boolean plausible = end >= exportMillis - OLDEST_END && end <= exportMillis + LATEST_END;
    if (!plausible && end != UNKNOWN) {
      problems.add(ExportProblem.IMPLAUSIBLE_TIME);
    }
    flow.endMillis = plausible ? end : exportMillis;
    boolean near = start >= flow.endMillis - LONGEST_FLOW && start <= flow.endMillis + LATEST_END;
    flow.startMillis = near && start != UNKNOWN ? start : flow.endMillis;
  }
}
