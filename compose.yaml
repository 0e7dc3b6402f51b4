# TAINTLINE_TOKEN=… docker compose up --build
x-taintline: &taintline
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  stop_grace_period: 30s
  depends_on:
    redis: { condition: service_healthy }

services:
  server:
    <<: *taintline
    environment:
      TAINTLINE_REDIS_URL: redis://redis:6379
      TAINTLINE_TOKEN: ${TAINTLINE_TOKEN:?Set TAINTLINE_TOKEN to a long random secret}
    ports: ['127.0.0.1:8787:8787']
    volumes: ['state:/state']
    healthcheck:
      test: [CMD, node, -e, 'fetch("http://127.0.0.1:8787/health").then((reply) => process.exit(reply.ok ? 0 : 1))']
      interval: 10s

  worker:
    <<: *taintline
    command: [worker]
    environment:
      TAINTLINE_REDIS_URL: redis://redis:6379
    deploy: { replicas: 2 }

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # When it is full it must refuse uploads, not evict sessions or jobs.
    command: [redis-server, --appendonly, 'yes', --maxmemory, 2gb, --maxmemory-policy, noeviction]
    volumes: ['redis:/data']
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

volumes:
  state:
  redis:
