# Set POSTGRES_PASSWORD and REDIS_PASSWORD in .env first. See docs/deploy.md.
name: muster

x-muster: &muster
  build: .
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgres://muster:${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 24}@postgres/muster
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env, from openssl rand -hex 24}@redis

x-service: &service
  <<: *muster
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-probe: &probe
  interval: 5s
  timeout: 5s
  retries: 12

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, max_connections=300]
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: muster
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 24}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      <<: *probe
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, muster]

  # It carries only wake-ups and jobs that Postgres can issue again, so it keeps nothing on disk.
  redis:
    image: redis:8-alpine
    command: [sh, -c, 'exec redis-server --requirepass "$$REDISCLI_AUTH" --save "" --maxmemory-policy noeviction']
    user: redis
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env, from openssl rand -hex 24}
    healthcheck:
      <<: *probe
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  migrate:
    <<: *muster
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *service
    command: [api, --host, 0.0.0.0, --port, "7420"]
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7420/readyz"]

  worker:
    <<: *service
    command: [worker, --port, "7421"]
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7421/healthz"]

  # One address for however many APIs there are.
  balancer:
    image: caddy:2-alpine
    restart: unless-stopped
    ports: ["${MUSTER_LISTEN:-127.0.0.1:7420}:7420"]
    configs: [{ source: caddyfile, target: /etc/caddy/Caddyfile }]
    depends_on:
      api: { condition: service_healthy }

configs:
  caddyfile:
    content: |
      {
        admin off
      }
      :7420 {
        reverse_proxy {
          dynamic a api 7420 {
            refresh 5s
          }
          lb_policy least_conn
          lb_try_duration 5s
        }
      }

volumes:
  postgres:
