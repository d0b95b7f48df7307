package org.sepia.results.internal.report;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.analysis.View;

/** What a history has kept of a sum's positions: their series, and each window's busiest. */
final class Positions {
  private static final int DAYS = 7;

  /**
   * What a position usually has.
   *
   * @param bound whether it may be less, because the position was not among the busiest then
   */
  record Usual(double value, boolean bound) {}

  private final JobHistory job;
  private final View view;
  private final Map<Integer, Map<String, Double>> windows = new HashMap<>();

  Positions(JobHistory job, View view) {
    this.job = job;
    this.view = view;
  }

  /** The known values of a window, by label. */
  Map<String, Double> at(int window) {
    return windows.computeIfAbsent(window, this::read);
  }

  private Map<String, Double> read(int window) {
    Map<String, Double> values = new LinkedHashMap<>();
    job.snapshot(window)
        .ifPresent(
            snapshot -> snapshot.bins().forEach(bin -> values.put(bin.label(), bin.value(view))));
    for (Series series : job.series()) {
      if (!Double.isNaN(series.value(view, window))) {
        values.put(series.name(), series.value(view, window));
      }
    }
    values.keySet().removeAll(Set.of(Series.TOTAL, Series.BUSIEST_OTHER));
    values.values().removeIf(value -> value.isNaN());
    return values;
  }

  /** Over all positions, or 0 if the window has no values. */
  double total(int window) {
    return job.series(Series.TOTAL)
        .map(total -> total.value(view, window))
        .filter(Double::isFinite)
        .orElseGet(() -> at(window).values().stream().mapToDouble(value -> value).sum());
  }

  /** The median at the same time of day in the week before, as far as that is at hand. */
  Optional<Usual> usual(String label, int window) {
    Timeline timeline = job.timeline();
    List<Usual> days =
        IntStream.rangeClosed(1, DAYS)
            .mapToObj(day -> timeline.start(window).minus(Duration.ofDays(day)))
            .flatMap(time -> timeline.overlapping(time, time.plusSeconds(1)).boxed())
            .filter(earlier -> timeline.terms(earlier).measuresAs(timeline.terms(window)))
            .flatMap(earlier -> valueOrBound(label, earlier).stream())
            .sorted(Comparator.comparingDouble(Usual::value))
            .toList();
    return days.isEmpty() ? Optional.empty() : Optional.of(days.get((days.size() - 1) / 2));
  }

  /** A position that a snapshot lacks had no more than the last of the busiest. */
  private Optional<Usual> valueOrBound(String label, int window) {
    Map<String, Double> values = at(window);
    Double known = values.get(label);
    if (known != null) {
      return Optional.of(new Usual(known, false));
    }
    int kept = view == View.LOCAL ? Snapshot.LOCAL_BINS : Snapshot.AGGREGATE_BINS;
    return job.snapshot(window)
        .filter(snapshot -> !values.isEmpty())
        .map(
            snapshot ->
                values.values().stream()
                    .sorted(Comparator.reverseOrder())
                    .skip(kept - 1L)
                    .findFirst()
                    .orElse(0.0))
        .map(most -> new Usual(most, most > 0));
  }
}
