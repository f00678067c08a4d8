# UNTRIED: `docker compose config` accepts it, but it has never been run. See docs/production.md.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose run --rm --volume "$PWD/policy.yaml:/policy.yaml:ro" holdfast init --policy /policy.yaml
#   docker compose up --detach
#   docker compose exec holdfast node bin/holdfast.js invite ada
name: holdfast

services:
  holdfast:
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [serve, --host, 0.0.0.0, --public-url, "${PUBLIC_URL:-http://localhost:3000}"]
    environment:
      DATABASE_URL: "postgresql://holdfast:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database/holdfast"
      HOLDFAST_METRICS_TOKEN:
      HOLDFAST_OIDC_ISSUER:
      HOLDFAST_OIDC_CLIENT_ID:
      HOLDFAST_OIDC_CLIENT_SECRET:
      HOLDFAST_OIDC_NAME:
      HOLDFAST_SLACK_WEBHOOK_URL:
      HOLDFAST_WEBHOOK_URL:
      HOLDFAST_WEBHOOK_SECRET:
      HOLDFAST_WEBHOOK_EVENTS:
      HOLDFAST_WITNESSES:
    # On loopback only: put a TLS proxy in front of it.
    ports: ["127.0.0.1:3000:3000"]
    # The gate's key. No backup holds it, and the ledger cannot go on without it.
    volumes: ["keys:/data"]
    init: true
    restart: unless-stopped
    stop_grace_period: 45s
    depends_on:
      database: { condition: service_healthy }

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: holdfast
      POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}"
    volumes: ["ledger:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, holdfast]
      interval: 2s
      retries: 30

volumes:
  keys:
  ledger:
