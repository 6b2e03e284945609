# PostgreSQL, a server and two workers: POSTGRES_PASSWORD=... docker compose up
# Only the server's volume holds the signing key, so it does the publishing.
x-assay: &assay
  image: localhost/assay
  pull_policy: build
  build:
    context: .
    dockerfile: Containerfile
  environment:
    ASSAY_DATABASE_URL: postgresql://assay@database/assay
    PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    GITHUB_TOKEN: ${GITHUB_TOKEN:-}
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  depends_on:
    first-publication:
      condition: service_completed_successfully

services:
  database:
    image: docker.io/library/postgres:15
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: assay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=assay]
      interval: 2s
      retries: 30

  # Makes the key in the server's volume before a worker could make one in its own.
  first-publication:
    <<: *assay
    command: [publish]
    volumes: ["server:/var/lib/assay"]
    restart: "no"
    depends_on:
      database:
        condition: service_healthy

  server:
    <<: *assay
    command: [serve, --listen, "0.0.0.0:8080", --set, "site.url=${SITE_URL:-http://127.0.0.1:8080}", --set, jobs.machine=server]
    volumes: ["server:/var/lib/assay"]
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *assay
    command: [work, --set, "site.url=${SITE_URL:-http://127.0.0.1:8080}"]
    deploy:
      replicas: 2

volumes:
  database:
  server:
