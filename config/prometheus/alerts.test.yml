# promtool test rules alerts.test.yml
# Each alert is quiet at the first time and fires at the second. Samples are a minute apart.
rule_files: [alerts.yml]

tests:
  - name: LoamDown
    interval: 1m
    input_series:
      - series: up{job="loam"}
        values: 1x9 0x20
    alert_rule_test:
      - {alertname: LoamDown, eval_time: 10m}
      - alertname: LoamDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: loam, severity: critical}
            exp_annotations:
              summary: The server does not answer.

  - name: LoamRestarting
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="loam"}
        values: 0x4 300 360 420 420x20
    alert_rule_test:
      - {alertname: LoamRestarting, eval_time: 6m}
      - alertname: LoamRestarting
        eval_time: 7m
        exp_alerts:
          - exp_labels: {job: loam, severity: critical}
            exp_annotations:
              summary: The server started three times in 15 minutes.

  - name: LoamWorldStalled
    interval: 1m
    input_series:
      - series: loam_ticks_total{job="loam",world="main"}
        values: 0+1200x10 12000x10
    alert_rule_test:
      - {alertname: LoamWorldStalled, eval_time: 10m}
      - alertname: LoamWorldStalled
        eval_time: 13m
        exp_alerts:
          - exp_labels: {job: loam, severity: critical, world: main}
            exp_annotations:
              summary: The world has stopped ticking.

  - name: LoamTicksSlow
    interval: 1m
    input_series:
      - series: loam_tick_seconds_bucket{job="loam",world="main",le="0.05"}
        values: 0+1195x10 13050+1100x20
      - series: loam_tick_seconds_bucket{job="loam",world="main",le="0.1"}
        values: 0+1200x31
      - series: loam_tick_seconds_bucket{job="loam",world="main",le="+Inf"}
        values: 0+1200x31
    alert_rule_test:
      - {alertname: LoamTicksSlow, eval_time: 10m}
      - alertname: LoamTicksSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning, world: main}
            exp_annotations:
              summary: More than one tick in a hundred takes over 50 ms.

  - name: LoamViewsSlow
    interval: 1m
    input_series:
      - series: loam_view_complete_seconds_bucket{job="loam",world="main",le="10.0"}
        values: 0+95x10 1000+50x20
      - series: loam_view_complete_seconds_bucket{job="loam",world="main",le="30.0"}
        values: 0+100x31
      - series: loam_view_complete_seconds_bucket{job="loam",world="main",le="+Inf"}
        values: 0+100x31
    alert_rule_test:
      - {alertname: LoamViewsSlow, eval_time: 12m}
      - alertname: LoamViewsSlow
        eval_time: 25m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning, world: main}
            exp_annotations:
              summary: More than one view in ten takes over 10 s to arrive.

  - name: LoamStorageUnwritable
    interval: 1m
    input_series:
      - series: loam_storage_writable{job="loam",world="main"}
        values: 1x9 0x5
    alert_rule_test:
      - {alertname: LoamStorageUnwritable, eval_time: 9m}
      - alertname: LoamStorageUnwritable
        eval_time: 10m
        exp_alerts:
          - exp_labels: {job: loam, severity: critical, world: main}
            exp_annotations:
              summary: Writes fail, so edits are refused.

  - name: LoamDatabaseUnreachable
    interval: 1m
    input_series:
      - series: loam_database_up{job="loam"}
        values: 1x3 0 1x4 0x5
    alert_rule_test:
      - {alertname: LoamDatabaseUnreachable, eval_time: 4m}
      - {alertname: LoamDatabaseUnreachable, eval_time: 9m}
      - alertname: LoamDatabaseUnreachable
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: loam, severity: critical}
            exp_annotations:
              summary: The server cannot reach its database, so it refuses edits and logins.

  - name: LoamEditsUnsaved
    interval: 1m
    input_series:
      - series: loam_oldest_unsaved_edit_seconds{job="loam",world="main"}
        values: 0.01x4 6 0.01x3 6+60x5
    alert_rule_test:
      - {alertname: LoamEditsUnsaved, eval_time: 6m}
      - alertname: LoamEditsUnsaved
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: loam, severity: critical, world: main}
            exp_annotations:
              summary: An edit has waited over 5 s for the disk.

  - name: LoamStorageErrors
    interval: 1m
    input_series:
      - series: loam_storage_errors_total{job="loam",world="main"}
        values: 3x9 4x5
    alert_rule_test:
      - {alertname: LoamStorageErrors, eval_time: 9m}
      - alertname: LoamStorageErrors
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning, world: main}
            exp_annotations:
              summary: A read or a write failed, or found damage.

  - name: LoamDiskFilling
    interval: 1m
    input_series:
      - series: loam_disk_free_bytes{job="loam"}
        values: 50000000000x60 50000000000-500000000x60
    alert_rule_test:
      - {alertname: LoamDiskFilling, eval_time: 60m}
      - alertname: LoamDiskFilling
        eval_time: 120m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning}
            exp_annotations:
              summary: The data folder has under 1 GiB left, or will fill within four hours.

  - name: A disk that is nearly full need not be filling
    interval: 1m
    input_series:
      - series: loam_disk_free_bytes{job="loam"}
        values: 1000000000x30
    alert_rule_test:
      - {alertname: LoamDiskFilling, eval_time: 10m}
      - alertname: LoamDiskFilling
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning}
            exp_annotations:
              summary: The data folder has under 1 GiB left, or will fill within four hours.

  - name: LoamBackupFailed
    interval: 1m
    input_series:
      - series: loam_backup_failures_total{job="loam"}
        values: 0x9 1x5
    alert_rule_test:
      - {alertname: LoamBackupFailed, eval_time: 9m}
      - alertname: LoamBackupFailed
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning}
            exp_annotations:
              summary: A backup failed.

  - name: LoamBackupOverdue
    interval: 1m
    input_series:
      - series: loam_backup_last_success_timestamp_seconds{job="loam"}
        values: 0x60
      - series: loam_backup_interval_seconds{job="loam"}
        values: 600x60
    alert_rule_test:
      - {alertname: LoamBackupOverdue, eval_time: 30m}
      - alertname: LoamBackupOverdue
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: loam, severity: critical}
            exp_annotations:
              summary: The newest backup is over two intervals old.

  - name: With no schedule, no backup is overdue
    interval: 1m
    input_series:
      - series: loam_backup_last_success_timestamp_seconds{job="loam"}
        values: 0x60
      - series: loam_backup_interval_seconds{job="loam"}
        values: 0x60
    alert_rule_test:
      - {alertname: LoamBackupOverdue, eval_time: 60m}

  - name: LoamMemoryShort
    interval: 1m
    input_series:
      - series: loam_memory_short{job="loam",world="main"}
        values: 0x9 1x10
    alert_rule_test:
      - {alertname: LoamMemoryShort, eval_time: 13m}
      - alertname: LoamMemoryShort
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning, world: main}
            exp_annotations:
              summary: Memory is short, so views are shrunk and logins refused.

  - name: LoamMemoryNearLimit
    interval: 1m
    input_series:
      - series: process_resident_memory_bytes{job="loam"}
        values: 900x9 960x10
      - series: loam_memory_limit_bytes{job="loam"}
        values: 1000x20
    alert_rule_test:
      - {alertname: LoamMemoryNearLimit, eval_time: 13m}
      - alertname: LoamMemoryNearLimit
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning}
            exp_annotations:
              summary: The process uses over 95% of its memory limit.

  - name: LoamTurningPlayersAway
    interval: 1m
    input_series:
      - series: loam_disconnects_total{job="loam",reason="server_full"}
        values: 0x9 1+1x10
      - series: loam_disconnects_total{job="loam",reason="client_left"}
        values: 0+50x20
    alert_rule_test:
      - {alertname: LoamTurningPlayersAway, eval_time: 13m}
      - alertname: LoamTurningPlayersAway
        eval_time: 16m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning, reason: server_full}
            exp_annotations:
              summary: Players are being turned away for want of room.

  - name: LoamFilesNearLimit
    interval: 1m
    input_series:
      - series: process_files_open_files{job="loam"}
        values: 800x9 1000x10
      - series: process_files_max_files{job="loam"}
        values: 1024x20
    alert_rule_test:
      - {alertname: LoamFilesNearLimit, eval_time: 9m}
      - alertname: LoamFilesNearLimit
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning}
            exp_annotations:
              summary: The process has used over 90% of its file descriptors.

  - name: LoamCertificateExpiring
    interval: 1m
    input_series:
      - series: loam_tls_certificate_expiry_timestamp_seconds{job="loam"}
        values: 605400x20
    alert_rule_test:
      - {alertname: LoamCertificateExpiring, eval_time: 9m}
      - alertname: LoamCertificateExpiring
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: loam, severity: warning}
            exp_annotations:
              summary: The TLS certificate in use expires within a week.
