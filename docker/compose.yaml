# In this folder: `docker compose up`. Add `--profile bots` before `up` for some players. See docs/operations.md.
name: loam

x-contained: &contained
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-loam: &loam
  <<: *contained
  build:
    context: ..
    dockerfile: docker/Dockerfile
  read_only: true

services:
  loam:
    <<: *loam
    restart: unless-stopped
    mem_limit: ${MEMORY:-2g}
    environment:
      # For Prometheus. The port is not published.
      LOAM_OPS_METRICS_BIND: 0.0.0.0
    ports:
      - "7450:7450"
      - "7451:7451"
      - "127.0.0.1:7452:7452"
    volumes:
      - data:/data

  prometheus:
    <<: *contained
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ../config/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *contained
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      # There is no account, and so no password. Whoever can reach the port may look, and can change nothing.
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/loam.json
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - ../config/grafana/provisioning:/etc/grafana/provisioning:ro
      - ../config/grafana/dashboards:/etc/grafana/dashboards:ro

  bots:
    <<: *loam
    profiles: [bots]
    depends_on:
      loam:
        condition: service_healthy
    mem_limit: 1g
    healthcheck:
      disable: true
    # They read the admin token and the certificate's fingerprint from the server's volume.
    entrypoint: [loam-sim, --server, loam, --data, /data]
    command: ["${BOTS:-crowd=50,fly=5}", --seconds, "3600"]
    volumes:
      - data:/data:ro

volumes:
  data:
  prometheus:
