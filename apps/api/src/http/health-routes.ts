import { type Database, pendingMigrations, requireWritable } from '@muster/db';
import { Refusal } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { addRoute } from './route.ts';

export function addHealthRoutes(app: FastifyInstance, { db }: { db: Database }): void {
  addRoute(app, 'GET /healthz', {
    id: 'checkHealth',
    summary: 'The process is alive.',
    replies: { 200: z.object({ status: z.literal('ok') }) },
    handle: async () => ({ status: 'ok' as const }),
  });

  addRoute(app, 'GET /readyz', {
    id: 'checkReadiness',
    summary: 'The database answers, is migrated and can be written.',
    replies: { 200: z.object({ status: z.literal('ready') }) },
    async handle() {
      if ((await pendingMigrations(db)).length > 0)
        throw new Refusal('not_ready', 'The database lacks migrations. Run `muster migrate`.');
      await requireWritable(db);
      return { status: 'ready' as const };
    },
  });
}
