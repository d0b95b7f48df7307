package org.sepia.results.internal.outputs;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Verdicts;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.store.Tlp;

/**
 * Compares a job's anomalies as of its latest window with those that an output believes to be going
 * on. Our view and everyone's each begin and end by themselves.
 */
final class AnomalyChanges {
  /** One more than may lie within an anomaly, so that one with pauses is announced once. */
  private static final int QUIET_WINDOWS = 7;

  private static final Detector DETECTOR = Detector.daily();

  private final JobHistory job;
  private final Publisher publisher;
  private final Instant window;
  private final List<AnomalyChange> changes = new ArrayList<>();
  private final List<AnomalyChange> open = new ArrayList<>();

  AnomalyChanges(JobHistory job, List<AnomalyChange> known, Publisher publisher) {
    this.job = job;
    this.publisher = publisher;
    window = job.timeline().start(job.timeline().size() - 1);
    List<AnomalyChange> found = found();
    for (AnomalyChange old : known) {
      // A late result may have moved its start, or explained it away.
      List<AnomalyChange> same = found.stream().filter(one -> one.continues(old)).toList();
      found.removeAll(same);
      AnomalyChange latest = same.isEmpty() ? old : same.get(same.size() - 1);
      if (isOver(latest)) {
        changes.add(latest.as("ended", old.id(), window));
      } else {
        open.add(latest.as("began", old.id(), window));
      }
    }
    for (AnomalyChange one : found) {
      if (windowsAfter(one).count() < QUIET_WINDOWS) {
        changes.add(one);
        open.add(one);
      }
    }
  }

  /**
   * How much of a job's past the detector is given: four weeks, within limits that keep it quick
   * for short windows and let it learn long ones.
   */
  static Duration lookBack(Duration window) {
    return Comparators.max(
        window.multipliedBy(200),
        Comparators.min(Duration.ofDays(28), window.multipliedBy(20_160)));
  }

  List<AnomalyChange> changes() {
    return changes;
  }

  List<AnomalyChange> open() {
    return open;
  }

  private List<AnomalyChange> found() {
    History history = new History(publisher.federation(), publisher.self(), List.of(job));
    List<AnomalyChange> found = new ArrayList<>();
    for (Anomaly anomaly : Findings.of(history, DETECTOR).anomalies()) {
      for (View view : View.values()) {
        Anomaly.Excursion side = anomaly.in(view);
        if (side != null) {
          found.add(began(anomaly, word(view), side));
        }
      }
    }
    return found;
  }

  private AnomalyChange began(Anomaly anomaly, String view, Anomaly.Excursion side) {
    String direction = word(anomaly.direction());
    String start = side.start().toString();
    return new AnomalyChange(
        1,
        "anomaly",
        publisher.id("anomaly", job.name(), anomaly.series(), view, direction, start),
        publisher.federation(),
        job.name(),
        window.toString(),
        Tlp.of(job.terms().settings()),
        "began",
        anomaly.series(),
        view,
        direction,
        start,
        side.end().toString(),
        side.value(),
        side.threshold(),
        side.size());
  }

  /** Only windows with a verdict count: a feed that has died is no all-clear. */
  private boolean isOver(AnomalyChange anomaly) {
    Optional<Series> series = job.series(anomaly.series());
    if (series.isEmpty()) {
      return true; // the job has long had other terms
    }
    if (windowsAfter(anomaly).count() < QUIET_WINDOWS) {
      return false;
    }
    View view = View.valueOf(Ascii.toUpperCase(anomaly.view()));
    Verdicts verdicts = Band.of(job, series.get(), view, DETECTOR).verdicts();
    return windowsAfter(anomaly).filter(at -> verdicts.at(at).isJudged()).count() >= QUIET_WINDOWS;
  }

  private IntStream windowsAfter(AnomalyChange anomaly) {
    return IntStream.range(
        job.timeline().indexOf(Instant.parse(anomaly.end())), job.timeline().size());
  }

  private static String word(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name());
  }
}
