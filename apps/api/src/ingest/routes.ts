import { clockCorrection, parseReport, pilotEventSchema, preparePilotEvent, timestamp } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { type AgentRoute, bodyOf, documented, warningList, withWarnings } from '../http/route.ts';
import { overloaded } from './group-commit.ts';

const report = z.union([
  z.object({ events: z.array(pilotEventSchema), sentAt: timestamp.optional() }),
  pilotEventSchema,
  z.array(pilotEventSchema),
]);
const appended = z.object({ accepted: z.int(), duplicates: z.int(), position: z.int(), warnings: warningList });
const heartbeat = z.object({ everySeconds: z.number().positive().max(86_400) });

export function addIngestRoutes(app: FastifyInstance, context: ApiContext): void {
  const asPilot = allow(context, 'pilot');

  app.post<AgentRoute>(
    '/v1/instances/:id/events',
    {
      ...documented('Report events. Also takes NDJSON.', { body: report, response: { 200: appended } }),
      onRequest: asPilot,
      preParsing: (request, _reply, payload, done) =>
        done(request.workspace.appender.overloaded ? overloaded() : null, payload),
    },
    async (request) => {
      const { events, sentAt, warnings } = parseReport(request.body);
      const correct = clockCorrection(sentAt, Date.now());
      const prepared = events.map((event) => preparePilotEvent(request.params.id, event, correct));
      return withWarnings(await request.workspace.appender.append(prepared), warnings);
    },
  );

  app.post<AgentRoute>(
    '/v1/instances/:id/heartbeat',
    {
      ...documented('Promise contact every so many seconds. Not an event.', {
        body: heartbeat,
        response: { 204: z.undefined() },
      }),
      onRequest: asPilot,
    },
    async (request, reply) => {
      await request.workspace.presence.submit({
        instanceId: request.params.id,
        everySeconds: bodyOf(request, heartbeat).everySeconds,
      });
      return reply.code(204).send();
    },
  );
}
