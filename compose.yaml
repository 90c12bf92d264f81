# POSTGRES_PASSWORD=... docker compose up --build. Other settings go in .env; see docs/deployment.md.
x-crashkb: &crashkb
  build: .
  restart: unless-stopped
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgresql://crashkb:${POSTGRES_PASSWORD:?choose a password}@postgres/crashkb
    ELASTICSEARCH_URL: http://elasticsearch:9200
    CELERY_BROKER_URL: redis://redis:6379/0
  volumes: ["home:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    elasticsearch: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  site:
    <<: *crashkb
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s
  worker:
    <<: *crashkb
    command: [crashkb, worker]
    healthcheck:
      test: [CMD-SHELL, "celery --broker $$CELERY_BROKER_URL inspect ping"]
      interval: 60s
      start_period: 60s
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: crashkb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -U, crashkb]
      interval: 5s
  # It has no password, so it publishes no port.
  elasticsearch:
    image: elasticsearch:8.18.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["index:/usr/share/elasticsearch/data"]
    healthcheck:
      test: [CMD, curl, -fsS, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow"]
      interval: 10s
      start_period: 120s
  redis:
    image: redis:7
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  home:
  database:
  index:
