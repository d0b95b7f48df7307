package org.sepia.results.internal.analysis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Anomaly.Direction;
import org.sepia.results.internal.analysis.Anomaly.Excursion;

/** Joins the unusual windows of a series' two views into anomalies. */
final class Episodes {
  /** So many windows may lie between two unusual ones of the same anomaly. */
  private static final int LULL = 6;

  private Episodes() {}

  static List<Anomaly> join(
      JobHistory job,
      Series series,
      List<DetectorRun.Outlier> local,
      List<DetectorRun.Outlier> aggregate) {
    Timeline timeline = job.timeline();
    List<Anomaly> anomalies = new ArrayList<>();
    for (Direction direction : Direction.values()) {
      List<DetectorRun.Outlier> all =
          Stream.concat(local.stream(), aggregate.stream())
              .filter(outlier -> outlier.direction() == direction)
              .sorted(Comparator.comparingInt(DetectorRun.Outlier::window))
              .toList();
      int from = 0;
      for (int to = 1; to <= all.size(); to++) {
        int last = all.get(to - 1).window();
        if (to == all.size() || isApart(timeline, last, all.get(to).window())) {
          List<DetectorRun.Outlier> episode = all.subList(from, to);
          anomalies.add(
              new Anomaly(
                  job.name(),
                  series.name(),
                  timeline.start(all.get(from).window()),
                  timeline.end(last),
                  direction,
                  excursion(timeline, series, View.LOCAL, episode),
                  excursion(timeline, series, View.AGGREGATE, episode)));
          from = to;
        }
      }
    }
    return anomalies;
  }

  private static boolean isApart(Timeline timeline, int earlier, int later) {
    return timeline.startSecond(later) - timeline.startSecond(earlier)
        > (LULL + 1) * timeline.terms(earlier).windowSeconds();
  }

  private static @Nullable Excursion excursion(
      Timeline timeline, Series series, View view, List<DetectorRun.Outlier> episode) {
    List<DetectorRun.Outlier> own =
        episode.stream().filter(outlier -> outlier.view() == view).toList();
    if (own.isEmpty()) {
      return null;
    }
    DetectorRun.Outlier peak =
        Collections.max(own, Comparator.comparingDouble(DetectorRun.Outlier::size));
    return new Excursion(
        timeline.start(own.get(0).window()),
        timeline.end(own.get(own.size() - 1).window()),
        timeline.start(peak.window()),
        series.values(view)[peak.window()],
        peak.threshold(),
        peak.size());
  }
}
