package org.sepia.results.internal.report;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.explain.Explanation;

/**
 * All that the page's scripts are given, as JSON. Times are Unix seconds.
 *
 * @param until the end of the last window
 * @param window the shortest window's length
 */
record PageData(
    int version,
    String member,
    String federation,
    @Nullable String notice,
    boolean live,
    @Nullable Long made,
    long since,
    long until,
    long window,
    String method,
    Overview overview,
    List<RosterRuns> jobs,
    List<Charts.Line> series,
    List<Distribution> distributions,
    List<KeyTable> events,
    List<Explanation> explanations) {
  static final int VERSION = 2;
}
