package org.sepia.results.internal.report;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Verdict;
import org.sepia.results.internal.analysis.View;

/**
 * The series as the page draws them. A column is big-endian floats, NaN for no value: one for each
 * window, and one more for each gap, which breaks the line. {@link RosterRuns} has their times.
 */
final class Charts {
  /** The normal range triples a series' size, so it is drawn for so many of the latest windows. */
  static final int BANDED_WINDOWS = 4032;

  /**
   * A series, with the number of its job and of its columns: the values, then the range's ends.
   *
   * @param states each lasts until the next
   * @param positions for the busiest other position, which one that is in each view, by point
   */
  record Line(
      int job,
      String name,
      String unit,
      @Nullable String noise,
      boolean own,
      List<Integer> local,
      List<Integer> aggregate,
      int anomalies,
      List<Judged> states,
      Map<Integer, List<String>> positions) {}

  /** The verdicts from one point on. A year has tens of thousands, so they go without names. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Judged(int point, Verdict local, Verdict aggregate, boolean ourDoing) {}

  private final List<Line> lines = new ArrayList<>();
  private final List<byte[]> columns = new ArrayList<>();
  private final List<JudgedSeries> judged = new ArrayList<>();
  private final List<ChartedAnomaly> charted = new ArrayList<>();

  Charts(String self, List<Excerpt> jobs, Detector detector) {
    for (int number = 0; number < jobs.size(); number++) {
      Excerpt job = jobs.get(number);
      int[] points = points(job);
      for (Series series : job.job().series()) {
        Band ours = Band.of(job.job(), series, View.LOCAL, detector);
        Band all = Band.of(job.job(), series, View.AGGREGATE, detector);
        JudgedSeries one = new JudgedSeries(self, job, series, lines.size(), ours, all);
        List<ChartedAnomaly> shown =
            Band.anomalies(job.job(), series, ours, all).stream()
                .filter(anomaly -> anomaly.end().isAfter(job.start()))
                .map(anomaly -> new ChartedAnomaly(one, anomaly))
                .toList();
        judged.add(one);
        charted.addAll(shown);
        lines.add(
            new Line(
                number,
                Wording.series(job.terms(), series.name()),
                Wording.unit(job.terms(), series.name()),
                Wording.noise(job.terms(), series),
                job.terms().shape().own(),
                add(points, series::local, ours),
                add(points, series::aggregate, all),
                shown.size(),
                states(one, points),
                positions(one, points)));
      }
    }
  }

  /** The window of each point, or -1 for a gap. */
  private static int[] points(Excerpt job) {
    return job.windows()
        .flatMap(window -> job.followsGap(window) ? IntStream.of(-1, window) : IntStream.of(window))
        .toArray();
  }

  private static List<Judged> states(JudgedSeries series, int[] points) {
    List<Judged> states = new ArrayList<>();
    Judged last = null;
    for (int point = 0; point < points.length; point++) {
      int window = points[point];
      Verdict ours = window < 0 ? Verdict.NO_RESULT : series.verdicts(View.LOCAL).at(window);
      Verdict all = window < 0 ? Verdict.NO_RESULT : series.verdicts(View.AGGREGATE).at(window);
      boolean ourDoing = window >= 0 && series.isOurDoing(window);
      if (last == null
          || last.local != ours
          || last.aggregate != all
          || last.ourDoing != ourDoing) {
        last = new Judged(point, ours, all, ourDoing);
        states.add(last);
      }
    }
    return states;
  }

  private static Map<Integer, List<String>> positions(JudgedSeries series, int[] points) {
    Map<Integer, List<String>> positions = new TreeMap<>();
    if (series.series().name().equals(Series.BUSIEST_OTHER)) {
      for (int point = 0; point < points.length; point++) {
        int window = points[point];
        if (window >= 0 && series.job().job().snapshot(window).isPresent()) {
          positions.put(
              point,
              Stream.of(View.values())
                  .map(view -> series.position(view, window))
                  .map(name -> name.equals(Series.BUSIEST_OTHER) ? "" : name)
                  .toList());
        }
      }
    }
    return positions;
  }

  private List<Integer> add(int[] points, IntToDoubleFunction values, Band band) {
    int[] banded =
        Arrays.copyOfRange(points, Math.max(0, points.length - BANDED_WINDOWS), points.length);
    return List.of(add(points, values), add(banded, band::low), add(banded, band::high));
  }

  private int add(int[] points, IntToDoubleFunction values) {
    ByteBuffer floats = ByteBuffer.allocate(Float.BYTES * points.length);
    for (int window : points) {
      floats.putFloat(window < 0 ? Float.NaN : (float) values.applyAsDouble(window));
    }
    columns.add(floats.array());
    return columns.size() - 1;
  }

  List<Line> lines() {
    return lines;
  }

  List<byte[]> columns() {
    return columns;
  }

  List<JudgedSeries> judged() {
    return judged;
  }

  List<ChartedAnomaly> charted() {
    return charted;
  }
}
