FROM node:24-alpine AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund \
 && npm run build \
 && rm -rf node_modules \
 && npm ci --omit=dev --workspaces=false --ignore-scripts --no-audit --no-fund

FROM node:24-alpine
WORKDIR /app
ENV NODE_ENV=production
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/muster.cjs /usr/local/bin/muster
USER node
EXPOSE 7420
ENTRYPOINT ["muster"]
CMD ["api", "--host", "0.0.0.0", "--port", "7420"]
