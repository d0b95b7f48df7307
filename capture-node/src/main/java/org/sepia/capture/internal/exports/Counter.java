package org.sepia.capture.internal.exports;

import com.google.common.collect.ImmutableList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a record gives its packets or its bytes.
 *
 * @param out stands in where {@code in} is absent. Beside it, some exporters mean the reverse
 *     direction
 * @param running whether it counts from the flow's start, and not from its last record
 */
record Counter(Element in, Element out, boolean running) {
  /** The best first. */
  static final ImmutableList<Counter> OF_BYTES =
      ImmutableList.of(
          new Counter(Element.BYTES, Element.OUT_BYTES, false),
          new Counter(Element.TOTAL_BYTES, Element.OUT_TOTAL_BYTES, true),
          new Counter(Element.INITIATOR_BYTES, false),
          new Counter(Element.LINK_BYTES, false),
          new Counter(Element.LINK_TOTAL_BYTES, true),
          new Counter(Element.TRANSPORT_BYTES, false),
          new Counter(Element.MULTICAST_BYTES, false),
          new Counter(Element.MULTICAST_TOTAL_BYTES, true));

  static final ImmutableList<Counter> OF_PACKETS =
      ImmutableList.of(
          new Counter(Element.PACKETS, Element.OUT_PACKETS, false),
          new Counter(Element.TOTAL_PACKETS, Element.OUT_TOTAL_PACKETS, true),
          new Counter(Element.INITIATOR_PACKETS, false),
          new Counter(Element.LINK_PACKETS, false),
          new Counter(Element.LINK_TOTAL_PACKETS, true),
          new Counter(Element.TRANSPORT_PACKETS, false),
          new Counter(Element.MULTICAST_PACKETS, false),
          new Counter(Element.MULTICAST_TOTAL_PACKETS, true));

  private Counter(Element only, boolean running) {
    this(only, only, running);
  }

  /** The first that a template has, or null. */
  static @Nullable Counter first(List<Counter> counters, Template template) {
    return counters.stream()
        .filter(each -> template.present[each.in.slot()] || template.present[each.out.slot()])
        .findFirst()
        .orElse(null);
  }

  long value(RecordValues fields) {
    return fields.get(fields.has(in) ? in : out);
  }

  /** Whether {@code out} says something else than what is counted. */
  boolean leavesOut(RecordValues fields) {
    return fields.get(out) != 0 && fields.get(out) != value(fields);
  }
}
