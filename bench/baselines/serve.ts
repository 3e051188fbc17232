import type { PilotEvent } from '@muster/domain';
import Fastify, { type FastifyInstance } from 'fastify';

/** That of Muster's API. */
export const POOL_SIZE = 10;
export const DATABASE_URL = process.env.DATABASE_URL ?? '';

export const EVENTS_PATH = '/v1/instances/:id/events';
export interface EventsRoute {
  Params: { id: string };
  Body: { events: PilotEvent[] };
}

export async function serve(addRoutes: (app: FastifyInstance) => void): Promise<void> {
  const app = Fastify({ bodyLimit: 4 * 1024 * 1024 });
  addRoutes(app);
  console.log(await app.listen({ host: '127.0.0.1', port: 0 }));
}
