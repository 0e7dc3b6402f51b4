FROM node:22-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# Packing runs `prepare`, which builds.
RUN npm pack
WORKDIR /app
# The package as a user would install it, with the optional peers that --redis needs.
RUN npm install --prefix . --ignore-scripts --omit=optional /source/taintline-*.tgz bullmq@6 ioredis@6

FROM node:22-slim
COPY --from=build /app/node_modules /app/node_modules
ENV PATH=/app/node_modules/.bin:$PATH TAINTLINE_HOME=/state
RUN install -d -o node -g node -m 700 /state
USER node
WORKDIR /home/node
VOLUME /state
EXPOSE 8787
ENTRYPOINT ["taintline"]
CMD ["serve", "--host", "0.0.0.0"]
