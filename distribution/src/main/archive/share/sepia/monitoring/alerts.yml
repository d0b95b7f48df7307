# Prometheus alert rules for SEPIA's peers. docs/monitoring.md describes them.
groups:
  - name: sepia
    rules:
      - alert: SepiaPeerDown
        expr: up{job="sepia"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Its lists of keys no longer expire."
      - alert: SepiaAlarm
        expr: increase(sepia_privacy_alarms_total[1h]) > 0 or increase(sepia_input_alarms_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} was told that a privacy peer cheats or is faulty; run 'sepia status' there."
      - alert: SepiaPeerUnhealthy
        expr: sepia_health_problems > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has a problem; run 'sepia status' there."
      - alert: SepiaHeapNearlyFull
        expr: jvm_heap_after_gc_bytes{job="sepia"} / jvm_heap_max_bytes > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} will stop when its heap runs out; raise -Xmx."
      - alert: SepiaLinkDown
        expr: sepia_link_up == 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} has no link to {{ $labels.member }}; run 'sepia doctor' there."
      - alert: SepiaClocksDiffer
        expr: abs(sepia_link_skew_seconds) > 2
        for: 15m
        labels: {severity: info}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and {{ $labels.member }} differ by over 2 s."
      - alert: SepiaEditionsDiffer
        expr: sepia_link_disputed_editions > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} and {{ $labels.member }} hold different federation files."
      - alert: SepiaJobFailing
        expr: >-
          increase(sepia_input_results_total{status="failed"}[1h]) > 0
          unless ignoring (status) increase(sepia_input_results_total{status="result"}[1h]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} has only failed in the last hour; 'sepia results' at {{ $labels.instance }} says why."
      # Raise the limit if no job runs at least every hour.
      - alert: SepiaNoResults
        expr: time() - max without (job_name) (sepia_input_last_result_timestamp_seconds) > 2 * 3600
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has had no result of any job for two hours."
      - alert: SepiaAbstaining
        expr: >-
          increase(sepia_input_windows_total{action="abstained"}[1h]) > 0
          unless ignoring (action) increase(sepia_input_windows_total{action="submitted"}[1h]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has submitted nothing of {{ $labels.data }} in the last hour; 'sepia audit' says why."
      - alert: SepiaOutputStuck
        expr: sepia_input_output_pending > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The output {{ $labels.output }} of {{ $labels.instance }} has had a backlog for 30 minutes."
      - alert: SepiaOutputDropping
        expr: increase(sepia_input_output_dropped_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The output {{ $labels.output }} of {{ $labels.instance }} has lost something in the last hour."
