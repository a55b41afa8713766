# Needs a .env file with three secrets: see docs/deployment.md.
name: flowai

x-probe: &probe
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 60s

x-flowai: &flowai
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - path: .env
      required: false
  environment:
    FLOWAI_SECRET_KEY: ${FLOWAI_SECRET_KEY:?set it in .env, as docs/deployment.md shows}
    FLOWAI_ALLOWED_HOSTS: localhost,127.0.0.1,${FLOWAI_ALLOWED_HOSTS:-} # the health check asks on loopback
    DATABASE_URL: postgres://flowai:${POSTGRES_PASSWORD:?set it in .env, as docs/deployment.md shows}@postgres:5432/flowai
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, as docs/deployment.md shows}@redis:6379/0
    FLOWAI_HEARTBEAT_FILE: /tmp/heartbeat
  volumes:
    - data:/data # contacts' files, unless FLOWAI_S3_BUCKET is set
  healthcheck:
    <<: *probe
    # A worker or a scheduler touches this file every 5 seconds, for as long as Redis answers it.
    test: [CMD-SHELL, 'find "$$FLOWAI_HEARTBEAT_FILE" -newermt "30 seconds ago" | grep -q .']
  ulimits:
    nofile: 65536
  depends_on:
    prepare:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    stop_grace_period: 30s
    shm_size: 256mb
    # A failed statement and its details quote customers' messages, so neither is logged.
    command: [postgres, --max_connections=200, --log_min_error_statement=panic, --log_error_verbosity=terse]
    environment:
      POSTGRES_USER: flowai
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *probe
      # Over TCP, which the image's temporary first-start server does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=flowai]

  redis:
    image: valkey/valkey:9
    restart: unless-stopped
    stop_grace_period: 30s
    command:
      - valkey-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --save
      - ""
      - --requirepass
      - ${REDIS_PASSWORD}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes:
      - redis:/data
    healthcheck:
      <<: *probe
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]

  prepare:
    <<: *flowai
    command: [flowai, prepare]
    restart: "no"
    healthcheck:
      disable: true
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  web:
    <<: *flowai
    command: [flowai, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${FLOWAI_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *probe
      # It covers the workers too: /healthz fails when a queue has none.
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=4)"]

  scheduler:
    <<: *flowai
    command: [flowai, scheduler]

  flow:
    <<: *flowai
    command: [flowai, worker, flow]

  agent:
    <<: *flowai
    command: [flowai, worker, agent]

  helpdesk:
    <<: *flowai
    command: [flowai, worker, helpdesk]

  delivery:
    <<: *flowai
    command: [flowai, worker, delivery]

volumes:
  data:
  postgres:
  redis:
