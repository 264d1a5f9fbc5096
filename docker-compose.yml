# A team server: docs/server.md says how to run it.
name: eyeball

x-eyeball: &eyeball
  build: .
  # All of .env is passed on, such as AWS credentials, so that a mistyped setting is refused too.
  env_file: [{path: .env, required: false}]
  environment:
    EYEBALL_DATA_DIR: /data
    EYEBALL_DATABASE_URL: postgresql://eyeball@postgres/eyeball
    PGPASSFILE: /secrets/pgpass
    EYEBALL_BROKER_URL: redis://redis:6379/0
    EYEBALL_PUBLIC_URL: ${EYEBALL_PUBLIC_URL:-http://localhost:8765}
    EYEBALL_EMAIL_URL: ${EYEBALL_EMAIL_URL:-}
    EYEBALL_STORAGE_URL: ${EYEBALL_STORAGE_URL:-}
    EYEBALL_SECRET_KEY: ${EYEBALL_SECRET_KEY:-}
    EYEBALL_LOGS: ${EYEBALL_LOGS:-json}
  volumes: [data:/data, secrets:/secrets:ro]
  restart: unless-stopped
  depends_on:
    upgrade: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  secrets:
    build: .
    command: python -m strategyapp.passwords /secrets
    volumes: [secrets:/secrets]

  upgrade:
    <<: *eyeball
    command: eyeball upgrade
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *eyeball
    command: gunicorn strategyapp.wsgi --bind 0.0.0.0:8765 --workers 2 --threads 8
    ports: ["127.0.0.1:8765:8765"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8765/healthz')"]

  reports:
    <<: *eyeball
    command: eyeball worker --lane reports
    healthcheck:
      test: [CMD, eyeball, status, --lane, reports]

  bulk:
    <<: *eyeball
    command: eyeball worker --lane bulk
    healthcheck:
      test: [CMD, eyeball, status, --lane, bulk]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: eyeball
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    volumes: [postgres:/var/lib/postgresql/data, secrets:/secrets:ro]
    restart: unless-stopped
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, pg_isready, -h, localhost, -U, eyeball]
      interval: 2s
      retries: 30

  # It holds nothing that must last: the database has every job.
  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
  secrets:
