package org.sepia.inputpeer.internal.feed;

import com.google.common.collect.ImmutableSortedMap;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a feed has left out since it was started. Any thread may ask for the {@link #counts}. */
final class Losses {
  private static final int MOST_TROUBLES = 10;

  long late;
  long future;
  long replayed;
  long shedKeys;

  private final Set<String> problems = new LinkedHashSet<>();
  private Map<String, Long> told = Map.of();
  private volatile Map<String, Long> counts = Map.of();

  void update(List<SourceReader> readers, List<String> present) {
    Map<String, Long> all =
        new TreeMap<>(
            Map.of("late", late, "future", future, "replayed", replayed, "shed_keys", shedKeys));
    readers.forEach(reader -> reader.addCounts(all));
    counts = ImmutableSortedMap.copyOf(all);
    if (problems.size() < MOST_TROUBLES) {
      problems.addAll(present);
    }
  }

  Map<String, Long> counts() {
    return counts;
  }

  /** Sentences on what has happened since the last call, for the audit log. */
  List<String> news() {
    List<String> grown = new ArrayList<>();
    counts.forEach(
        (name, count) -> {
          long more = count - told.getOrDefault(name, 0L);
          if (more > 0) {
            grown.add(name + " " + more);
          }
        });
    told = counts;
    List<String> news = new ArrayList<>(problems);
    problems.clear();
    if (!grown.isEmpty()) {
      news.add("Left out since the window before: " + String.join(", ", grown) + ".");
    }
    return news;
  }
}
