package org.sepia.results.internal.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One event shows in many series at once. This groups anomalies by when they happened. */
final class IncidentGrouping {
  /** An anomaly of this size is told apart from a much longer one that has another reach. */
  private static final double STRIKING = 2;

  private final Instant present;

  /** The present is the end of the latest window of any job. */
  IncidentGrouping(Instant present) {
    this.present = present;
  }

  List<Incident> of(List<ChartedAnomaly> all) {
    List<Incident> incidents = new ArrayList<>();
    List<ChartedAnomaly> chain = new ArrayList<>();
    long end = Long.MIN_VALUE;
    for (ChartedAnomaly next : all.stream().sorted(comparing(IncidentGrouping::from)).toList()) {
      if (from(next) >= end) {
        incidents.addAll(split(chain));
        chain.clear();
      }
      chain.add(next);
      end = Math.max(end, to(next));
    }
    incidents.addAll(split(chain));
    return incidents;
  }

  private List<Incident> split(List<ChartedAnomaly> chain) {
    List<ChartedAnomaly> overlapping =
        chain.stream().sorted(comparingDouble(ChartedAnomaly::weight).reversed()).toList();
    List<List<ChartedAnomaly>> groups = new ArrayList<>();
    for (ChartedAnomaly next : overlapping) {
      groups.stream()
          .filter(group -> takes(group.get(0), next))
          .findFirst()
          .ifPresentOrElse(
              group -> group.add(next), () -> groups.add(new ArrayList<>(List.of(next))));
    }
    return groups.stream().map(group -> new Incident(group, overlapping)).toList();
  }

  private boolean takes(ChartedAnomaly first, ChartedAnomaly other) {
    long shared = Math.min(to(first), to(other)) - Math.max(from(first), from(other));
    return 2 * shared >= to(other) - from(other)
        && (3 * shared >= to(first) - from(first)
            || other.anomaly().size() < STRIKING
            || first.isOurs() == other.isOurs());
  }

  private static long from(ChartedAnomaly each) {
    return each.anomaly().start().getEpochSecond();
  }

  /** What is going on in a slow job overlaps what a faster one has shown since. */
  private long to(ChartedAnomaly each) {
    return (each.isOngoing() ? present : each.anomaly().end()).getEpochSecond();
  }
}
