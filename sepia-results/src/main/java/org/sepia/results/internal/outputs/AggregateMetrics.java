package org.sepia.results.internal.outputs;

import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.ToDoubleFunction;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.store.NoiseLevel;
import org.sepia.results.internal.store.Span;

/**
 * Each job's latest aggregates as gauges: at most 64 series of a job, named by the federation's
 * terms. No key and no local value is among them.
 */
final class AggregateMetrics {
  private record Latest(Map<String, Double> values, int inputs, long end, double noise) {}

  private final ResultJournal journal;
  private final Map<String, Latest> jobs = new ConcurrentSkipListMap<>();

  AggregateMetrics(ResultJournal journal, PrometheusRegistry registry) {
    this.journal = journal;
    GaugeWithCallback.builder()
        .name("sepia_aggregate")
        .help("The federation's value in the latest window with a result.")
        .labelNames("job_name", "series")
        .callback(
            gauge ->
                jobs.forEach(
                    (job, latest) ->
                        latest.values().forEach((series, value) -> gauge.call(value, job, series))))
        .register(registry);
    perJob(
        registry,
        "sepia_aggregate_noise",
        "The standard deviation of the noise on each of the job's values, or 0.",
        Latest::noise);
    perJob(registry, "sepia_aggregate_inputs", "How many input peers it covers.", Latest::inputs);
    perJob(
        registry,
        "sepia_aggregate_timestamp_seconds",
        "The end of its window.",
        latest -> (double) latest.end());
  }

  private void perJob(
      PrometheusRegistry registry, String name, String help, ToDoubleFunction<Latest> value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("job_name")
        .callback(
            gauge -> jobs.forEach((job, latest) -> gauge.call(value.applyAsDouble(latest), job)))
        .register(registry);
  }

  /**
   * Shows a job's latest result.
   *
   * @param named whether the operator asked for this very job, without which a result that is this
   *     member's alone stays out
   */
  void refresh(String job, boolean named) {
    journal
        .results()
        .latestResult(job, Span.ALWAYS)
        .flatMap(window -> journal.history().job(job, Span.of(window)))
        .filter(
            history -> !(history.terms().shape().own() && history.terms().length() == 0)) // answers
        .ifPresent(history -> jobs.put(job, latest(history, named)));
  }

  private static Latest latest(JobHistory history, boolean named) {
    Map<String, Double> values = new LinkedHashMap<>();
    for (Series series : history.series()) {
      if (!history.terms().shape().own()) {
        values.put(series.name(), series.aggregate(0));
      } else if (named) {
        values.put(series.name(), series.local(0));
      }
    }
    return new Latest(
        values,
        history.timeline().roster(0).inputs().size(),
        history.timeline().end(0).getEpochSecond(),
        NoiseLevel.of(history.terms().settings()).map(NoiseLevel::standardDeviation).orElse(0.0));
  }
}
