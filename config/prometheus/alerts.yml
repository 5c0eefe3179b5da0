# docs/operations.md says what to do about each alert.
groups:
  - name: loam
    rules:
      - alert: LoamDown
        expr: up{job="loam"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The server does not answer.

      - alert: LoamRestarting
        expr: changes(process_start_time_seconds{job="loam"}[15m]) >= 3
        labels: {severity: critical}
        annotations:
          summary: The server started three times in 15 minutes.

      - alert: LoamWorldStalled
        expr: rate(loam_ticks_total[2m]) == 0
        labels: {severity: critical}
        annotations:
          summary: The world has stopped ticking.

      - alert: LoamTicksSlow
        expr: histogram_quantile(0.99, rate(loam_tick_seconds_bucket[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: More than one tick in a hundred takes over 50 ms.

      - alert: LoamViewsSlow
        expr: histogram_quantile(0.9, rate(loam_view_complete_seconds_bucket[5m])) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than one view in ten takes over 10 s to arrive.

      - alert: LoamStorageUnwritable
        expr: loam_storage_writable == 0
        labels: {severity: critical}
        annotations:
          summary: Writes fail, so edits are refused.

      - alert: LoamDatabaseUnreachable
        expr: loam_database_up == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: The server cannot reach its database, so it refuses edits and logins.

      - alert: LoamEditsUnsaved
        expr: loam_oldest_unsaved_edit_seconds > 5
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: An edit has waited over 5 s for the disk.

      - alert: LoamStorageErrors
        expr: increase(loam_storage_errors_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: A read or a write failed, or found damage.

      - alert: LoamDiskFilling
        expr: loam_disk_free_bytes < 2^30 or predict_linear(loam_disk_free_bytes[1h], 4 * 3600) < 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The data folder has under 1 GiB left, or will fill within four hours.

      - alert: LoamBackupFailed
        expr: increase(loam_backup_failures_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: A backup failed.

      - alert: LoamBackupOverdue
        expr: time() - loam_backup_last_success_timestamp_seconds > 2 * (loam_backup_interval_seconds > 0)
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: The newest backup is over two intervals old.

      - alert: LoamMemoryShort
        expr: loam_memory_short == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Memory is short, so views are shrunk and logins refused.

      - alert: LoamMemoryNearLimit
        expr: process_resident_memory_bytes / loam_memory_limit_bytes > 0.95
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The process uses over 95% of its memory limit.

      - alert: LoamTurningPlayersAway
        expr: increase(loam_disconnects_total{reason=~"server_full|overloaded"}[5m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Players are being turned away for want of room.

      - alert: LoamFilesNearLimit
        expr: process_files_open_files{job="loam"} / process_files_max_files > 0.9
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: The process has used over 90% of its file descriptors.

      - alert: LoamCertificateExpiring
        expr: loam_tls_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        labels: {severity: warning}
        annotations:
          summary: The TLS certificate in use expires within a week.
