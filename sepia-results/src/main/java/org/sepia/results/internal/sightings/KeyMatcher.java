package org.sepia.results.internal.sightings;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.Iterator;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.Indicator;

/**
 * The stored keys that are about one key, in any spelling. An address or a name is also found with
 * a port, as the host of a URL and as a part of a combination. A prefix finds all that lies within
 * it.
 */
public final class KeyMatcher {
  private final Set<String> spellings;
  private final @Nullable Prefix prefix;
  private final @Nullable String name;

  public KeyMatcher(String key) {
    String respelled = Indicator.of(key).text();
    spellings = ImmutableSet.of(key, respelled);
    TypedKey typed = TypedKey.of(respelled);
    boolean isHost = typed.port() == null;
    prefix = isHost && typed.kind() == TypedKey.Kind.ADDRESS ? typed.prefix().orElse(null) : null;
    name = isHost && typed.kind() == TypedKey.Kind.DOMAIN ? typed.host() : null;
  }

  public boolean matches(String stored) {
    return matchesWhole(stored)
        || (stored.contains("+")
            && (prefix != null || name != null)
            && Splitter.on('+').splitToStream(stored).anyMatch(this::matchesWhole));
  }

  private boolean matchesWhole(String stored) {
    String respelled = Indicator.of(stored).text();
    if (spellings.contains(stored) || spellings.contains(respelled)) {
      return true;
    }
    TypedKey typed = TypedKey.of(respelled);
    Prefix wanted = prefix;
    return wanted == null
        ? typed.host().equals(name)
        : typed.prefix().filter(own -> wanted.range().encloses(own.range())).isPresent();
  }

  /** Whether it is a number, which may as well be a count or a position. */
  public boolean isNumber() {
    return spellings.stream().anyMatch(text -> text.matches("\\d+"));
  }

  /** How it is written, for a search through prose. */
  public Set<String> spellings() {
    return spellings;
  }

  /**
   * Removes from all lists in a tree the keys that match, and the rows that have one. Returns how
   * many.
   */
  public int removeFrom(JsonNode tree) {
    int removed = 0;
    for (Iterator<JsonNode> items = tree.elements(); items.hasNext(); ) {
      JsonNode item = items.next();
      JsonNode key = item.isObject() ? item.path("key") : item;
      if (tree.isArray() && key.isTextual() && matches(key.asText())) {
        items.remove();
        removed++;
      } else if (item.isArray()) { // a row's own lists are of members
        removed += removeFrom(item);
      }
    }
    return removed;
  }
}
