apiVersion: 1

providers:
  - name: loam
    type: file
    options:
      path: /etc/grafana/dashboards
