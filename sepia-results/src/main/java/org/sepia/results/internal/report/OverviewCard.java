package org.sepia.results.internal.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that needs attention.
 *
 * @param reach null if it is no anomaly
 * @param chart where the page shows it, if it is an anomaly
 * @param key what to search the events for, if it is a key
 */
record OverviewCard(
    String heading,
    @Nullable Reach reach,
    boolean ongoing,
    List<Sentence> story,
    @Nullable String aside,
    @Nullable Chart chart,
    @Nullable String key) {
  record Chart(int series, long from, long to) {}
}
