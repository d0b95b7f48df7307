package org.sepia.inputpeer.internal.daemon;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Map;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.results.internal.store.Conclusion;

/** An input peer's counters. None tells what is shared. */
final class InputMetrics {
  private final Counter parts;
  private final Counter conclusions;
  private final Counter leftOut;
  private final Counter alarms;
  private final Gauge lastResult;
  private final Gauge open;
  private final Gauge shareBytes;
  private final Gauge keptBytes;
  private final Gauge keptLimit;

  InputMetrics(PrometheusRegistry registry) {
    parts =
        Counter.builder()
            .name("sepia_input_windows_total")
            .help("Windows that the daemon submitted or abstained from.")
            .labelNames("data", "action")
            .register(registry);
    conclusions =
        Counter.builder()
            .name("sepia_input_results_total")
            .help("Jobs that ended with a result, or failed.")
            .labelNames("job_name", "status")
            .register(registry);
    alarms =
        Counter.builder()
            .name("sepia_input_alarms_total")
            .help("Windows in which a privacy peer reported a failed check.")
            .register(registry);
    leftOut =
        Counter.builder()
            .name("sepia_input_left_out_total")
            .help("What the continuous feeds skipped, dropped or got too late.")
            .labelNames("data", "reason")
            .register(registry);
    lastResult =
        Gauge.builder()
            .name("sepia_input_last_result_timestamp_seconds")
            .help("The end of the latest window with a result.")
            .labelNames("job_name")
            .register(registry);
    open =
        Gauge.builder()
            .name("sepia_input_open_windows")
            .help("Windows that await their ending.")
            .register(registry);
    shareBytes =
        Gauge.builder()
            .name("sepia_input_share_bytes")
            .help("The size of the shares on disk.")
            .register(registry);
    keptBytes =
        Gauge.builder()
            .name("sepia_input_look_back_bytes")
            .help("The size of what is kept of past windows.")
            .register(registry);
    keptLimit =
        Gauge.builder()
            .name("sepia_input_look_back_limit_bytes")
            .help("The most that is kept of them; 0 until something is.")
            .register(registry);
  }

  void submitted(Batch batch) {
    parts.labelValues(batch.group(), "submitted").inc();
  }

  void abstained(Batch batch) {
    parts.labelValues(batch.group(), "abstained").inc();
  }

  void concluded(Conclusion conclusion) {
    String job = conclusion.job().name();
    if (conclusion instanceof Conclusion.Failed failed) {
      conclusions.labelValues(job, "failed").inc(failed.provisional() ? 0 : 1);
    } else {
      conclusions.labelValues(job, "result").inc();
      double end = (double) conclusion.batch().end().getEpochSecond();
      lastResult.labelValues(job).set(Math.max(end, lastResult.labelValues(job).get()));
    }
  }

  void alarm() {
    alarms.inc();
  }

  void holding(int windows, long bytes) {
    open.set(windows);
    shareBytes.set((double) bytes);
  }

  void keeping(long bytes, long limit) {
    keptBytes.set((double) bytes);
    keptLimit.set((double) limit);
  }

  void leftOut(String data, Map<String, Long> totals) {
    totals.forEach(
        (reason, total) -> {
          long more = total - leftOut.labelValues(data, reason).getLongValue();
          leftOut.labelValues(data, reason).inc(Math.max(0, more));
        });
  }
}
