package org.sepia.internal.window;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.Map;

/**
 * A submission at a privacy peer: its elements of prime fields in memory, and its words wherever
 * they are stored.
 */
final class HeldSubmission {
  final byte[] elements;
  final StoredShares words;

  HeldSubmission(Layout layout, StoredShares stored) {
    elements = stored.read(0, layout.elementBytes());
    words = stored.from(layout.elementBytes());
  }

  static Map<String, HeldSubmission> of(Layout layout, Map<String, StoredShares> roster) {
    return ImmutableMap.copyOf(
        Maps.transformValues(roster, stored -> new HeldSubmission(layout, stored)));
  }
}
