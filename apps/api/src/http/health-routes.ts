import { pendingMigrations } from '@muster/db';
import { Refusal } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import type { ApiContext } from '../context.ts';
import { documented } from './route.ts';

export function addHealthRoutes(app: FastifyInstance, { db }: Pick<ApiContext, 'db'>): void {
  app.get('/healthz', documented('The process is alive.', { security: [] }), async () => ({ status: 'ok' }));

  app.get('/readyz', documented('The database answers and is migrated.', { security: [] }), async () => {
    if ((await pendingMigrations(db)).length > 0)
      throw new Refusal('not_ready', 'The database lacks migrations. Run `muster migrate`.');
    return { status: 'ready' };
  });
}
