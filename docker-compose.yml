# A team's instance. docs/deployment.md says what goes in .env; there is no default secret.
name: research-registry

x-environment: &environment
  REGISTRY_DATABASE_URL: postgres://registry_app@postgres:5432/registry
  PGPASSWORD: ${REGISTRY_APP_PASSWORD:?put it in .env}
  REGISTRY_REDIS_URL: redis://redis:6379/0
  REGISTRY_SECRET_KEY: ${REGISTRY_SECRET_KEY:?put it in .env}
  REGISTRY_PUBLIC_URL: ${REGISTRY_PUBLIC_URL:?put the address that members will open in .env}
  REGISTRY_ALLOWED_HOSTS: ${REGISTRY_ALLOWED_HOSTS:-}
  REGISTRY_CONTACT_EMAIL: ${REGISTRY_CONTACT_EMAIL:-}
  REGISTRY_EMAIL_HOST: ${REGISTRY_EMAIL_HOST:-}
  REGISTRY_EMAIL_PORT: ${REGISTRY_EMAIL_PORT:-}
  REGISTRY_EMAIL_SECURITY: ${REGISTRY_EMAIL_SECURITY:-}
  REGISTRY_EMAIL_USER: ${REGISTRY_EMAIL_USER:-}
  REGISTRY_EMAIL_PASSWORD: ${REGISTRY_EMAIL_PASSWORD:-}
  REGISTRY_EMAIL_FROM: ${REGISTRY_EMAIL_FROM:-}
  REGISTRY_PRIVATE_WEBHOOKS: ${REGISTRY_PRIVATE_WEBHOOKS:-}
  REGISTRY_SOURCE_LIMITS: ${REGISTRY_SOURCE_LIMITS:-}
  REGISTRY_SEARCH_SECONDS: ${REGISTRY_SEARCH_SECONDS:-}
  REGISTRY_MODELS: /models
  REGISTRY_MODELS_FETCH: ${REGISTRY_MODELS_FETCH:-}
  OPENALEX_API_KEY: ${OPENALEX_API_KEY:-}
  SEMANTIC_SCHOLAR_API_KEY: ${SEMANTIC_SCHOLAR_API_KEY:-}
  EXA_API_KEY: ${EXA_API_KEY:-}

x-application: &application
  build: .
  init: true
  restart: unless-stopped
  environment: *environment
  volumes:
    - models:/models
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-now-and-then: &now-and-then
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
      REGISTRY_OWNER_PASSWORD: ${REGISTRY_OWNER_PASSWORD:?put it in .env}
      REGISTRY_APP_PASSWORD: ${REGISTRY_APP_PASSWORD:?put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
      - ./deploy/roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    healthcheck:
      # Over TCP, which stays closed until the roles have been made.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, postgres]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    # It holds only wake-ups, and those are sent again.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

  migrate:
    <<: *application
    restart: "no"
    command: [research-registry, migrate]
    environment:
      <<: *environment
      REGISTRY_DATABASE_URL: postgres://registry_owner@postgres:5432/registry
      PGPASSWORD: ${REGISTRY_OWNER_PASSWORD:?put it in .env}
    depends_on:
      postgres: {condition: service_healthy}

  # Nothing waits for it. Until it has finished, an audit does the rest and says what it could not read.
  models:
    <<: *application
    restart: on-failure:3
    command: [research-registry, models, fetch]
    depends_on: {}

  web:
    <<: *application
    command: [research-registry, serve, --web-only, --bind, "0.0.0.0:8000", --processes, "2"]
    ports:
      - 127.0.0.1:8000:8000 # for the proxy that holds the certificate
    healthcheck:
      <<: *now-and-then
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *application
    command: [research-registry, worker]
    healthcheck:
      <<: *now-and-then
      test: [CMD, research-registry, worker, --check]

  beat:
    <<: *application
    command: [research-registry, beat]
    healthcheck:
      <<: *now-and-then
      test: [CMD, research-registry, beat, --check]

volumes:
  database:
  models:
