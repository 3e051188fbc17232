import { type LoggedEvent, readLogPage, readProgress } from '@muster/db';
import { between, identifier } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, queryOf } from '../http/route.ts';

const range = z.object({
  after: z.coerce.number().pipe(z.int().min(0)).default(0),
  limit: z.coerce.number().pipe(between(1, 1000)).default(100),
  instanceId: identifier.optional(),
});

const logged = z.object({
  position: z.int(),
  id: z.string(),
  instanceId: z.string(),
  type: z.string(),
  version: z.int(),
  at: z.string(),
  recordedAt: z.string(),
  data: z.record(z.string(), z.unknown()),
});

function shown({ body, ...event }: LoggedEvent): z.infer<typeof logged> {
  const text = body === null ? { pruned: true } : { text: body };
  return {
    position: event.position,
    id: event.id ?? `~${event.position}`,
    instanceId: event.instanceId,
    type: event.type,
    version: event.version,
    at: event.at.toISOString(),
    recordedAt: event.recordedAt.toISOString(),
    data: event.type === 'message.recorded' ? { ...event.data, ...text } : event.data,
  };
}

export function addLogRoutes(app: FastifyInstance, context: ApiContext): void {
  addRoute(app, 'GET /v1/events', {
    id: 'readEvents',
    summary: 'Read the log in order. A page of large events may be shorter than limit.',
    querystring: range,
    replies: { 200: z.object({ events: z.array(logged), head: z.int() }) },
    onRequest: allow(context, ['ops']),
    async handle(request) {
      const events = await readLogPage(request.workspace.db, request.workspace.id, queryOf(request, range));
      const { head } = await readProgress(request.workspace.db, request.workspace.id);
      return { events: events.map(shown), head };
    },
  });
}
