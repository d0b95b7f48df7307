package org.sepia.results.internal.report;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.View;

/**
 * The series as the page draws them. A column is big-endian floats, NaN for no value: one for each
 * window, and one more for each gap, which breaks the line. {@link RosterRuns} has their times.
 */
final class Charts {
  /** The normal range triples a series' size, so it is drawn for so many of the latest windows. */
  static final int BANDED_WINDOWS = 4032;

  /** A series, with the number of its job and of its columns: the values, then the range's ends. */
  record Line(
      int job,
      String name,
      boolean own,
      List<Integer> local,
      List<Integer> aggregate,
      List<Shade> anomalies) {}

  /** An anomaly, and when each view shows it. */
  record Shade(Reach reach, @Nullable Stretch local, @Nullable Stretch aggregate) {}

  record Stretch(long from, long to) {
    static @Nullable Stretch of(Anomaly.@Nullable Excursion excursion) {
      return excursion == null
          ? null
          : new Stretch(excursion.start().getEpochSecond(), excursion.end().getEpochSecond());
    }
  }

  private final List<Line> lines = new ArrayList<>();
  private final List<byte[]> columns = new ArrayList<>();
  private final List<ChartedAnomaly> charted = new ArrayList<>();

  Charts(List<Excerpt> jobs, List<Anomaly> anomalies, Detector detector) {
    ListMultimap<List<String>, Anomaly> bySeries =
        Multimaps.index(anomalies, anomaly -> List.of(anomaly.job(), anomaly.series()));
    for (int number = 0; number < jobs.size(); number++) {
      Excerpt job = jobs.get(number);
      int[] points = points(job);
      for (Series series : job.job().series()) {
        List<Shade> shades = new ArrayList<>();
        for (Anomaly anomaly : bySeries.get(List.of(job.name(), series.name()))) {
          if (anomaly.end().isAfter(job.start()) && anomaly.start().isBefore(job.end())) {
            ChartedAnomaly shown = ChartedAnomaly.of(job, series, lines.size(), anomaly);
            charted.add(shown);
            shades.add(
                new Shade(
                    shown.reach(), Stretch.of(anomaly.local()), Stretch.of(anomaly.aggregate())));
          }
        }
        lines.add(
            new Line(
                number,
                Wording.series(job.terms(), series.name()),
                job.terms().shape().own(),
                add(points, series::local, Band.of(job.job(), series, View.LOCAL, detector)),
                add(
                    points,
                    series::aggregate,
                    Band.of(job.job(), series, View.AGGREGATE, detector)),
                shades));
      }
    }
  }

  /** The window of each point, or -1 for a gap. */
  private static int[] points(Excerpt job) {
    return IntStream.range(job.from(), job.to())
        .flatMap(window -> job.followsGap(window) ? IntStream.of(-1, window) : IntStream.of(window))
        .toArray();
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

  List<ChartedAnomaly> charted() {
    return charted;
  }
}
