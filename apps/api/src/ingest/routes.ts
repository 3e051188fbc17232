import {
  clockCorrection,
  type NewEvent,
  parseReport,
  pilotEventSchema,
  preparePilotEvent,
  timestamp,
  type Warning,
} from '@muster/domain';
import type { FastifyInstance, FastifyRequest } from 'fastify';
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

/** Lets go of the parsed body, which would otherwise live, and be copied by the collector, until the commit. */
function takeReport(request: FastifyRequest<AgentRoute>): { prepared: NewEvent[]; warnings: Warning[] } {
  const { events, sentAt, warnings } = parseReport(request.body);
  request.body = undefined;
  const correct = clockCorrection(sentAt, Date.now());
  return { prepared: events.map((event) => preparePilotEvent(request.params.id, event, correct)), warnings };
}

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
      const { prepared, warnings } = takeReport(request);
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
