package org.sepia.capture.internal.indicator;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** How many keys of each kind there are. */
public final class KeyCounts {
  private final Map<Indicator.Kind, Long> counts = new EnumMap<>(Indicator.Kind.class);

  public void add(Indicator.Kind kind) {
    counts.merge(kind, 1L, Long::sum);
  }

  /** The kinds that occur, by name. */
  public Map<String, Long> byName() {
    Map<String, Long> named = new LinkedHashMap<>();
    counts.forEach((kind, count) -> named.put(kind.toString(), count));
    return named;
  }
}
