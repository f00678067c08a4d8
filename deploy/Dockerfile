# UNTRIED: never built by a container engine. Its commands were run by hand, outside a container.
# From the repository's root: docker build -f deploy/Dockerfile -t holdfast .
FROM node:20-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# No package needs its install script, and Prisma's would download an engine that Holdfast does not use.
RUN npm ci --ignore-scripts
COPY . .
RUN node scripts/build.mjs && npm prune --omit=dev --ignore-scripts && rm -rf .next/cache

FROM node:20-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/next.config.mjs ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/public public
COPY --from=build /app/examples examples
COPY --from=build /app/prisma/migrations prisma/migrations
COPY --from=build --chown=node /app/.next .next
RUN install -d -o node -g node -m 700 /data
USER node
ENV HOLDFAST_DATA=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/livez').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/bin/holdfast.js"]
CMD ["serve", "--host", "0.0.0.0"]
