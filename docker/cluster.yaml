# Three servers on one PostgreSQL. In this folder: `DATABASE_PASSWORD=... docker compose -f cluster.yaml up`.
# Players are sent to PUBLIC_HOST, which must be this machine's name or address if they are elsewhere. See docs/scaling.md.
name: loam-cluster

x-server: &server
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local
  mem_limit: ${MEMORY:-2g}
  depends_on:
    postgres:
      condition: service_healthy

x-settings: &settings
  LOAM_STORAGE_URL: jdbc:postgresql://postgres/loam?user=loam
  LOAM_STORAGE_PASSWORD: &password ${DATABASE_PASSWORD:?choose a password for the database}
  LOAM_CLUSTER_HOST: ${PUBLIC_HOST:-127.0.0.1}
  # Two more worlds, so that each server has one.
  LOAM_WORLDS_PLAINS_WORLD_GENERATOR: flat
  LOAM_WORLDS_SPACE_WORLD_GENERATOR: void

services:
  # Its port is not published.
  postgres:
    image: postgres:15
    restart: unless-stopped
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local
    environment:
      POSTGRES_USER: loam
      POSTGRES_PASSWORD: *password
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, loam]
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data

  # Each listens on the very ports that it publishes, so those are what the others tell players.
  a:
    <<: *server
    environment:
      <<: *settings
      LOAM_CLUSTER_NAME: a
      LOAM_NETWORK_PORT: 7450
      LOAM_NETWORK_WEBSOCKET_PORT: 7451
    ports:
      - "7450:7450"
      - "7451:7451"
      - "127.0.0.1:7452:7452"
    volumes:
      - a:/data

  b:
    <<: *server
    environment:
      <<: *settings
      LOAM_CLUSTER_NAME: b
      LOAM_NETWORK_PORT: 7460
      LOAM_NETWORK_WEBSOCKET_PORT: 7461
    ports:
      - "7460:7460"
      - "7461:7461"
      - "127.0.0.1:7462:7452"
    volumes:
      - b:/data

  c:
    <<: *server
    environment:
      <<: *settings
      LOAM_CLUSTER_NAME: c
      LOAM_NETWORK_PORT: 7470
      LOAM_NETWORK_WEBSOCKET_PORT: 7471
    ports:
      - "7470:7470"
      - "7471:7471"
      - "127.0.0.1:7472:7452"
    volumes:
      - c:/data

volumes:
  database:
  a:
  b:
  c:
