# Set WSDBATCH_PASSWORD and WSDBATCH_SUPERUSER_PASSWORD to different strings of letters and digits,
# then: docker compose up --scale worker=4
x-wsdbatch: &wsdbatch
  build: .
  environment:
    WSDBATCH_DATABASE_URL: postgresql://wsdbatch:${WSDBATCH_PASSWORD:?choose a password}@postgres/wsdbatch
    WSDBATCH_BROKER_URL: redis://:${WSDBATCH_PASSWORD:?choose a password}@broker:6379/0
    # These are passed on if they are set.
    WSDBATCH_LLM_URL:
    WSDBATCH_LLM_KEY:
    WSDBATCH_LLM_RATE:
    WSDBATCH_LLM_CONCURRENCY:
    WSDBATCH_LLM_PATIENCE:
  volumes: ["cache:/cache"]

services:
  postgres:
    image: postgres:17
    command: -c max_connections=300 -c jit=off -c default_toast_compression=lz4
    environment:
      POSTGRES_PASSWORD: ${WSDBATCH_SUPERUSER_PASSWORD:?choose a second password, for the superuser}
      POSTGRES_INITDB_ARGS: --encoding=UTF8
    configs: [{ source: role, target: /docker-entrypoint-initdb.d/role.sql }]
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 512mb
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U wsdbatch
      interval: 2s
      retries: 30
    restart: unless-stopped

  broker:
    image: valkey/valkey:8
    command: [valkey-server, --save, "", --requirepass, "${WSDBATCH_PASSWORD:?choose a password}"]
    ports: ["127.0.0.1:6379:6379"]
    restart: unless-stopped

  migrate:
    <<: *wsdbatch
    command: db upgrade
    depends_on:
      postgres: { condition: service_healthy }

  worker:
    <<: *wsdbatch
    command: worker --concurrency 1
    depends_on:
      broker: { condition: service_started }
      migrate: { condition: service_completed_successfully }
    restart: unless-stopped

# A role with no special rights, so that no query can reach the server's files.
configs:
  role:
    content: |
      create role wsdbatch login password '${WSDBATCH_PASSWORD:?choose a password}';
      create database wsdbatch owner wsdbatch;

volumes:
  cache:
  database:
