package org.sepia.results.internal.report;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.View;

/**
 * A sum's busiest positions in each window, which the page adds up over the time on view.
 *
 * @param named the positions that an anomaly is about, which the page lists however small they are
 */
record Distribution(
    String job,
    String feature,
    String unit,
    List<String> labels,
    List<Window> windows,
    List<Named> named) {
  /** A position has grown if it has this many times the usual. */
  private static final double GROWN = 2;

  /** That must also be this part of the window's total, and more than a small count's chance. */
  private static final double LEAST_PART = 0.01;

  private static final double SIGMAS = 5;

  /**
   * One window.
   *
   * @param local our total over all positions, or 0 if we have none
   * @param bins for each: the number of its label, our value and everyone's
   * @param compared the views that had an earlier day to compare with
   */
  record Window(
      long from,
      long to,
      double local,
      double aggregate,
      List<Long> bins,
      List<View> compared,
      List<Growth> grown) {}

  /** A position that was far above its {@link Positions.Usual usual} in one view. */
  record Growth(String label, View view, double value, double usual, boolean bound) {}

  record Named(String label, long from, long to) {}

  /**
   * None for a result without a total, nor for the volume counters, which are no parts of one
   * whole.
   */
  static Optional<Distribution> of(Excerpt job, List<ChartedAnomaly> anomalies) {
    StoredTerms terms = job.terms();
    if (!terms.shape().hasTotal() || job.job().series("flows_total").isPresent()) {
      return Optional.empty();
    }
    Positions ours = new Positions(job.job(), View.LOCAL);
    Positions all = new Positions(job.job(), View.AGGREGATE);
    Map<String, Long> labels = new LinkedHashMap<>();
    List<Window> windows = new ArrayList<>();
    for (int at : Lists.transform(job.snapshots(), Map.Entry::getKey)) {
      if (job.timeline().terms(at).measuresAs(terms)) {
        List<Long> bins = new ArrayList<>();
        all.at(at)
            .forEach(
                (label, value) -> {
                  bins.add(labels.computeIfAbsent(label, unused -> (long) labels.size()));
                  bins.add(Math.round(ours.at(at).getOrDefault(label, 0.0)));
                  bins.add(Math.round(value));
                });
        Window window =
            new Window(
                job.timeline().startSecond(at),
                job.timeline().end(at).getEpochSecond(),
                ours.total(at),
                all.total(at),
                bins,
                new ArrayList<>(),
                new ArrayList<>());
        compare(ours, View.LOCAL, at, window);
        compare(all, View.AGGREGATE, at, window);
        windows.add(window);
      }
    }
    List<Named> named = new ArrayList<>();
    for (ChartedAnomaly each : anomalies) {
      for (View view : View.values()) {
        if (each.job().name().equals(job.name())
            && each.shows(view)
            && labels.containsKey(each.position(view))) {
          named.add(new Named(each.position(view), each.chart().from(), each.chart().to()));
        }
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
                windows,
                named));
  }

  private static void compare(Positions positions, View view, int at, Window into) {
    double least = LEAST_PART * positions.total(at);
    boolean compared = false;
    for (Map.Entry<String, Double> bin : positions.at(at).entrySet()) {
      double value = bin.getValue();
      Positions.Usual usual = value < least ? null : positions.usual(bin.getKey(), at).orElse(null);
      compared |= usual != null;
      if (usual != null
          && value >= GROWN * usual.value()
          && value - usual.value() >= Math.max(least, SIGMAS * Math.sqrt(usual.value() + 1))) {
        into.grown().add(new Growth(bin.getKey(), view, value, usual.value(), usual.bound()));
      }
    }
    if (compared) {
      into.compared().add(view);
    }
  }
}
