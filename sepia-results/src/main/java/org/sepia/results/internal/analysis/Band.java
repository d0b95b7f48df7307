package org.sepia.results.internal.analysis;

import java.util.Arrays;
import java.util.List;

/** A series' normal range in each window, NaN where the detector gave no verdict. */
public final class Band {
  private final double[] low;
  private final double[] high;
  private final Verdict[] each;
  private final Verdicts verdicts;
  private List<DetectorRun.Outlier> outliers = List.of();

  private Band(Timeline timeline, View view) {
    low = new double[timeline.size()];
    Arrays.fill(low, Double.NaN);
    high = low.clone();
    each = new Verdict[timeline.size()];
    verdicts = new Verdicts(timeline, view, each);
  }

  public static Band of(JobHistory job, Series series, View view, Detector detector) {
    Band band = new Band(job.timeline(), view);
    band.outliers = new DetectorRun(job.timeline(), detector).run(series, view, band);
    return band;
  }

  /** The anomalies of a series, as in {@link Findings}, for a caller that has its bands already. */
  public static List<Anomaly> anomalies(JobHistory job, Series series, Band local, Band aggregate) {
    return Episodes.join(job, series, local.outliers, aggregate.outliers);
  }

  void set(int window, double from, double to) {
    low[window] = from;
    high[window] = to;
  }

  void set(int window, Verdict verdict) {
    each[window] = verdict;
  }

  /** They do not hold on to the ranges, which take most of the memory. */
  public Verdicts verdicts() {
    return verdicts;
  }

  public double low(int window) {
    return low[window];
  }

  public double high(int window) {
    return high[window];
  }
}
