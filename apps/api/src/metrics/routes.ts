import { countFoldFailures, readProgress } from '@muster/db';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute } from '../http/route.ts';

export function addMetricsRoutes(app: FastifyInstance, context: ApiContext): void {
  let ofProcess: Registry | undefined;

  addRoute(app, 'GET /metrics', {
    id: 'readMetrics',
    summary: 'Prometheus metrics of this workspace and process.',
    produces: 'text/plain',
    replies: { 200: z.string() },
    onRequest: allow(context, ['ops']),
    async handle({ workspace }, reply) {
      // Watching the event loop and the collector has a cost, which only a server that is scraped should pay.
      if (!ofProcess) {
        ofProcess = new Registry();
        collectDefaultMetrics({ register: ofProcess });
      }
      const { metrics } = workspace;
      const progress = await readProgress(context.db, workspace.id);
      metrics.lagEvents.set(progress.head - progress.checkpoint);
      metrics.lagSeconds.set((progress.now - (progress.behindSince ?? progress.now)) / 1000);
      metrics.foldFailures.set(await countFoldFailures(context.db, progress));
      reply.type(metrics.registry.contentType);
      return Registry.merge([metrics.registry, ofProcess]).metrics();
    },
  });
}
