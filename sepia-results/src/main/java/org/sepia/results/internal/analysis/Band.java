package org.sepia.results.internal.analysis;

import java.util.Arrays;

/** A series' normal range in each window, for drawing; NaN where the detector gave no verdict. */
public final class Band {
  private final double[] low;
  private final double[] high;

  private Band(int size) {
    low = new double[size];
    Arrays.fill(low, Double.NaN);
    high = low.clone();
  }

  public static Band of(JobHistory job, Series series, View view, Detector detector) {
    Band band = new Band(series.size());
    new DetectorRun(job.timeline(), detector).run(series, view, band);
    return band;
  }

  void set(int window, double from, double to) {
    low[window] = from;
    high[window] = to;
  }

  public double low(int window) {
    return low[window];
  }

  public double high(int window) {
    return high[window];
  }
}
