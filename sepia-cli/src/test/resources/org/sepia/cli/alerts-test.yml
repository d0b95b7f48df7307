# For 'promtool test rules': every rule fires for a peer in trouble, and none for one that is well.
rule_files: [alerts.yml]
tests:
  - name: in trouble
    interval: 1m
    input_series:
      - {series: 'up{job="sepia",instance="a"}', values: '0x200'}
      - {series: 'sepia_input_alarms_total{instance="a"}', values: '0x170 1x30'}
      - {series: 'sepia_health_problems{instance="a"}', values: '1x200'}
      - {series: 'jvm_heap_after_gc_bytes{job="sepia",instance="a"}', values: '95x200'}
      - {series: 'jvm_heap_max_bytes{job="sepia",instance="a"}', values: '100x200'}
      - {series: 'sepia_link_up{instance="a",member="p"}', values: '0x200'}
      - {series: 'sepia_link_skew_seconds{instance="a",member="p"}', values: '-3x200'}
      - {series: 'sepia_link_disputed_editions{instance="a",member="p"}', values: '1x200'}
      - {series: 'sepia_input_results_total{instance="a",job_name="j",status="failed"}', values: '0+1x200'}
      - {series: 'sepia_input_results_total{instance="a",job_name="j",status="result"}', values: '5x200'}
      - {series: 'sepia_input_last_result_timestamp_seconds{instance="a",job_name="j"}', values: '0x200'}
      - {series: 'sepia_input_last_result_timestamp_seconds{instance="a",job_name="daily"}', values: '0x200'}
      - {series: 'sepia_input_windows_total{instance="a",data="d",action="abstained"}', values: '0+1x200'}
      - {series: 'sepia_input_windows_total{instance="a",data="d",action="submitted"}', values: '5x200'}
      - {series: 'sepia_input_output_pending{instance="a",output="o"}', values: '3x200'}
      - {series: 'sepia_input_output_dropped_total{instance="a",output="o"}', values: '0+1x200'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples:
          - {labels: '{alertname="SepiaPeerDown"}', value: 1}
          - {labels: '{alertname="SepiaAlarm"}', value: 1}
          - {labels: '{alertname="SepiaPeerUnhealthy"}', value: 1}
          - {labels: '{alertname="SepiaHeapNearlyFull"}', value: 1}
          - {labels: '{alertname="SepiaLinkDown"}', value: 1}
          - {labels: '{alertname="SepiaClocksDiffer"}', value: 1}
          - {labels: '{alertname="SepiaEditionsDiffer"}', value: 1}
          - {labels: '{alertname="SepiaJobFailing"}', value: 1}
          - {labels: '{alertname="SepiaNoResults"}', value: 1}
          - {labels: '{alertname="SepiaAbstaining"}', value: 1}
          - {labels: '{alertname="SepiaOutputStuck"}', value: 1}
          - {labels: '{alertname="SepiaOutputDropping"}', value: 1}
  - name: well
    interval: 1m
    input_series:
      - {series: 'up{job="sepia",instance="a"}', values: '1x200'}
      - {series: 'sepia_health_problems{instance="a"}', values: '0x200'}
      - {series: 'jvm_heap_after_gc_bytes{job="sepia",instance="a"}', values: '50x200'}
      - {series: 'jvm_heap_max_bytes{job="sepia",instance="a"}', values: '100x200'}
      - {series: 'sepia_link_up{instance="a",member="p"}', values: '1x200'}
      - {series: 'sepia_link_skew_seconds{instance="a",member="p"}', values: '1x200'}
      - {series: 'sepia_link_disputed_editions{instance="a",member="p"}', values: '0x200'}
      - {series: 'sepia_input_results_total{instance="a",job_name="j",status="failed"}', values: '0+1x200'}
      - {series: 'sepia_input_results_total{instance="a",job_name="j",status="result"}', values: '0+1x200'}
      - {series: 'sepia_input_last_result_timestamp_seconds{instance="a",job_name="j"}', values: '0+60x200'}
      - {series: 'sepia_input_last_result_timestamp_seconds{instance="a",job_name="daily"}', values: '0x200'}
      - {series: 'sepia_input_windows_total{instance="a",data="d",action="abstained"}', values: '0+1x200'}
      - {series: 'sepia_input_windows_total{instance="a",data="d",action="submitted"}', values: '0+1x200'}
      - {series: 'sepia_input_output_pending{instance="a",output="o"}', values: '0x200'}
      - {series: 'sepia_input_output_dropped_total{instance="a",output="o"}', values: '4x200'}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 3h
        exp_samples: []
