package org.sepia.results.internal.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** All that a detector makes of a history, each list oldest first. */
public record Findings(List<Anomaly> anomalies, List<Notice> notices) {
  public static Findings of(History history, Detector detector) {
    List<Anomaly> anomalies = new ArrayList<>();
    List<Notice> notices = new ArrayList<>();
    for (JobHistory job : history.jobs()) {
      DetectorRun detection = new DetectorRun(job.timeline(), detector);
      job.series().parallelStream()
          .map(
              series ->
                  Episodes.join(
                      job,
                      series,
                      detection.run(series, View.LOCAL, null),
                      detection.run(series, View.AGGREGATE, null)))
          .forEachOrdered(anomalies::addAll);
      notices.addAll(Notice.of(job));
    }
    anomalies.sort(Comparator.comparing(Anomaly::start));
    notices.sort(Comparator.comparing(Notice::start));
    return new Findings(List.copyOf(anomalies), List.copyOf(notices));
  }
}
