package org.sepia.privacypeer.internal.daemon;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/** A privacy peer's metrics. They count events and bytes, which do not depend on private data. */
record PrivacyMetrics(
    Counter submissions,
    Counter attempts,
    Counter jobs,
    Counter alarms,
    Gauge open,
    Gauge shareBytes,
    Gauge latency) {
  static PrivacyMetrics in(PrometheusRegistry registry) {
    return new PrivacyMetrics(
        Counter.builder()
            .name("sepia_privacy_submissions_total")
            .help("Submissions, stored or refused.")
            .labelNames("answer")
            .withoutExemplars()
            .register(registry),
        Counter.builder()
            .name("sepia_privacy_attempts_total")
            .help("Verifications and computations begun.")
            .withoutExemplars()
            .register(registry),
        Counter.builder()
            .name("sepia_privacy_results_total")
            .help("Windows of a job that ended as a result or a failure.")
            .labelNames("job_name", "status")
            .withoutExemplars()
            .register(registry),
        Counter.builder()
            .name("sepia_privacy_alarms_total")
            .help("Windows in which a check between the privacy peers failed.")
            .withoutExemplars()
            .register(registry),
        Gauge.builder()
            .name("sepia_privacy_open_windows")
            .help("Windows under way, one for each data source.")
            .register(registry),
        Gauge.builder()
            .name("sepia_privacy_share_bytes")
            .help("Shares on disk.")
            .register(registry),
        Gauge.builder()
            .name("sepia_privacy_window_latency_seconds")
            .help("From the end of the latest window to its ending.")
            .register(registry));
  }
}
