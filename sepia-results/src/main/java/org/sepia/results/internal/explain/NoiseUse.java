package org.sepia.results.internal.explain;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.history.HistoryStore;
import org.sepia.results.internal.store.Span;

/**
 * What a member's journal says about a job with noise.
 *
 * @param spent of its budget, in the period that ends now; null without a journal
 * @param typical the series in which its own values are largest, with their median
 */
public record NoiseUse(@Nullable Double spent, Map.@Nullable Entry<String, Double> typical) {
  public static final NoiseUse UNKNOWN = new NoiseUse(null, null);

  /** From the job's windows in the 30 days before now. */
  public static NoiseUse of(HistoryStore history, String job, double spent, Instant now) {
    List<Map.Entry<String, Double>> medians = new ArrayList<>();
    Span lately = new Span(now.minus(Duration.ofDays(30)), Instant.MAX);
    for (Series series : history.job(job, lately).map(JobHistory::series).orElse(List.of())) {
      double[] own =
          IntStream.range(0, series.size())
              .mapToDouble(series::local)
              .filter(Double::isFinite)
              .toArray();
      if (own.length > 0 && !series.name().equals(Series.TOTAL)) {
        medians.add(Map.entry(series.name(), Quantiles.median().compute(own)));
      }
    }
    return new NoiseUse(spent, medians.stream().max(Map.Entry.comparingByValue()).orElse(null));
  }
}
