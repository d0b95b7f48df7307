package org.sepia.results.internal.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;

/** A sum's busiest positions in each window, which the page adds up over the time on view. */
record Distribution(
    String job, String feature, String unit, List<String> labels, List<Window> windows) {
  /**
   * One window.
   *
   * @param local our total over all positions, or 0 if we have none
   * @param bins for each: the number of its label, our value and everyone's
   */
  record Window(long from, long to, double local, double aggregate, List<Long> bins) {}

  /**
   * None for a result without a total, nor for the volume counters, which are no parts of one
   * whole.
   */
  static Optional<Distribution> of(Excerpt job) {
    StoredTerms terms = job.terms();
    if (!terms.shape().hasTotal() || job.job().series("flows_total").isPresent()) {
      return Optional.empty();
    }
    List<Series> parts = job.job().series(Series.TOTAL).map(List::of).orElse(job.job().series());
    Map<String, Long> labels = new LinkedHashMap<>();
    List<Window> windows = new ArrayList<>();
    for (Snapshot snapshot : job.snapshots()) {
      int at = job.timeline().indexOf(snapshot.window());
      if (job.timeline().terms(at).measuresAs(terms)) {
        List<Long> bins = new ArrayList<>();
        for (Snapshot.Bin bin : snapshot.bins()) {
          bins.add(labels.computeIfAbsent(bin.label(), label -> (long) labels.size()));
          bins.add(Objects.requireNonNullElse(bin.local(), 0L));
          bins.add(bin.aggregate());
        }
        windows.add(
            new Window(
                job.timeline().startSecond(at),
                job.timeline().end(at).getEpochSecond(),
                total(parts, part -> part.local(at)),
                total(parts, part -> part.aggregate(at)),
                bins));
      }
    }
    return windows.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Distribution(
                job.name(),
                Wording.feature(terms),
                Wording.unit(terms),
                List.copyOf(labels.keySet()),
                windows));
  }

  private static double total(List<Series> parts, ToDoubleFunction<Series> value) {
    return parts.stream().mapToDouble(value).filter(Double::isFinite).sum();
  }
}
