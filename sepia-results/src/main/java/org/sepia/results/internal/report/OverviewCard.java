package org.sepia.results.internal.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that needs attention.
 *
 * @param colour its name in the style sheet
 * @param tag its state, unless it is over
 * @param sides ours and everyone's, if it is an incident
 * @param more what the parts are, which the page folds away
 * @param chart where the page shows it, if it is an incident
 * @param key what to search the events for, if it is a key
 */
record OverviewCard(
    String heading,
    String colour,
    @Nullable String tag,
    Sentence when,
    List<Part> sides,
    List<Sentence> story,
    String more,
    List<Part> parts,
    @Nullable Chart chart,
    @Nullable String key) {
  static final String ONGOING = "ongoing";

  record Chart(int series, long from, long to) {}

  /** A named line, which may lead to a chart or a key of its own. */
  record Part(String name, Sentence text, @Nullable Chart chart, @Nullable String key) {}
}
