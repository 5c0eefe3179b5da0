global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The alerts and the dashboard rely on the job's name. The target is the server's ops.metrics_port.
  - job_name: loam
    static_configs:
      - targets: ["loam:7453"]
