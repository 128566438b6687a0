# A league over HTTPS: docker compose up --detach --build
# The link that signs its first teacher in: docker compose logs arena
# docs/hosting/container.md explains the variables, which go in a file named .env beside this one.
# None has an empty default, which older versions of podman-compose misread.

name: arena  # The volumes are named after this, so a new download in another folder finds the same league.

services:
  arena:
    build:
      context: .
      target: arena
      args:
        BASE_IMAGE: ${BASE_IMAGE:-node:24-trixie-slim}
        PACKAGES: ${PACKAGES:-numpy}
    environment:
      LEAGUE_FILE: ${LEAGUE_FILE:-tournaments/spring.yaml}
      PUBLIC_ADDRESS: https://${SITE_HOST:-localhost}:${HTTPS_PORT:-443}${SITE_PATH:-/}
      SERVE_OPTIONS: ${SERVE_OPTIONS:---max-upload=10}
    volumes:
      - league:/league
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: [no-new-privileges]

  caddy:
    build:
      context: .
      target: caddy
      args:
        BASE_IMAGE: ${BASE_IMAGE:-node:24-trixie-slim}
    environment:
      SITE_HOST: ${SITE_HOST:-localhost}
      SITE_PATH: ${SITE_PATH:-/}
      HTTPS_PORT: ${HTTPS_PORT:-443}
    ports:
      - ${HTTP_PORT:-80}:8080
      - ${HTTPS_PORT:-443}:8443
    volumes:
      - certificates:/certificates
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: [no-new-privileges]

volumes:
  league:
  certificates:
