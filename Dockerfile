# Arena with every language's compiler, and the Caddy that stands in front of it. compose.yaml starts both.

# Debian, with a Node that runs TypeScript, which Debian's own can't.
ARG BASE_IMAGE=node:24-trixie-slim

FROM ${BASE_IMAGE} AS base
RUN useradd --create-home --uid 10001 --shell /bin/bash arena


FROM base AS caddy
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates caddy \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner arena --group arena /certificates
COPY Caddyfile /etc/caddy/Caddyfile
USER arena
ENV XDG_DATA_HOME=/certificates
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile"]


FROM base AS arena
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        ca-certificates libseccomp2 nano python3-venv tini \
        default-jdk-headless g++ gcc golang-go libc6-dev rustc \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner arena --group arena /league

# What the tournament file's `packages` names, as pip spells it.
ARG PACKAGES=
COPY . /usr/src/arena
RUN python3 -m venv /opt/arena \
    && /opt/arena/bin/pip install --no-cache-dir /usr/src/arena ${PACKAGES}

USER arena
WORKDIR /league
VOLUME /league
ENV PATH=/opt/arena/bin:${PATH} LANG=C.UTF-8 LEAGUE_FILE=tournaments/spring.yaml PUBLIC_ADDRESS=http://localhost:8000/
EXPOSE 8000
# tini passes signals on, and reaps what a stopped run leaves behind.
ENTRYPOINT ["tini", "--"]
CMD ["sh", "-c", "exec arena serve \"$LEAGUE_FILE\" --lay-out --host 0.0.0.0 --public-address \"$PUBLIC_ADDRESS\" $SERVE_OPTIONS"]
