# Scrapes an input peer and a privacy peer on this host. The rules and the dashboard expect the job name "sepia".
global:
  scrape_interval: 15s
rule_files:
  - alerts.yml
scrape_configs:
  - job_name: sepia
    static_configs:
      - targets: ["127.0.0.1:9742", "127.0.0.1:9741"]
