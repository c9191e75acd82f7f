# A public site with automatic HTTPS, PostgreSQL, Redis and a worker. docs/guides/operators.md has the steps.
name: rulesite

x-rulesite: &rulesite
  build: .
  restart: unless-stopped
  env_file: .env # Any setting may go there. Those below come first.
  environment:
    RULESITE_PUBLIC_URL: https://${DOMAIN:?Put DOMAIN in .env}
    RULESITE_TRUSTED_PROXIES: "*" # Only Caddy can reach the site, whose port is not published.
    SECRET_KEY: ${SECRET_KEY:?Put SECRET_KEY in .env}
    DATABASE_URL: postgresql://rulesite:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}@postgres/rulesite
    REDIS_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - models:/home/rulesite/.cache
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *rulesite
    command: start --host 0.0.0.0 --no-demo

  worker:
    <<: *rulesite
    command: worker
    healthcheck:
      disable: true

  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rulesite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username rulesite
      interval: 5s

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: ["redis-server", "--save", ""] # Jobs are rows in PostgreSQL, so Redis may lose everything.

  caddy:
    image: caddy:2-alpine
    restart: unless-stopped
    command: caddy reverse-proxy --from ${DOMAIN} --to web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - caddy:/data

volumes:
  caddy:
  data:
  models:
  postgres:
