import {
  clockCorrection,
  type EstimateCost,
  type NewEvent,
  parseReport,
  pilotEventSchema,
  preparePilotEvent,
  timestamp,
  type Warning,
} from '@muster/domain';
import { warningList, withWarnings } from '@muster/payload';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, bodyOf, NO_CONTENT, type RouteRequest } from '../http/route.ts';
import { costEstimator } from '../prices.ts';
import { overloaded } from '../workspace/group-commit.ts';

const report = z.union([
  z.object({ events: z.array(pilotEventSchema), sentAt: timestamp.optional() }),
  pilotEventSchema,
  z.array(pilotEventSchema),
]);
const appended = z.object({ accepted: z.int(), duplicates: z.int(), position: z.int(), warnings: warningList });
const heartbeat = z.object({ everySeconds: z.number().positive().max(86_400) });

/** Lets go of the parsed body, which would otherwise live, and be copied by the collector, until the commit. */
function takeReport(request: RouteRequest, estimate: EstimateCost): { prepared: NewEvent[]; warnings: Warning[] } {
  const { events, sentAt, warnings } = parseReport(request.body);
  request.body = undefined;
  const correct = clockCorrection(sentAt, Date.now());
  return { prepared: events.map((event) => preparePilotEvent(request.params.id, event, correct, estimate)), warnings };
}

export function addIngestRoutes(app: FastifyInstance, context: ApiContext): void {
  const estimate = costEstimator(context.prices);
  const asPilot = allow(context, 'pilot');

  addRoute(app, 'POST /v1/instances/:id/events', {
    id: 'reportEvents',
    summary: 'Report events. Also takes NDJSON.',
    body: report,
    replies: { 200: appended },
    onRequest: asPilot,
    preParsing: (request, _reply, payload, done) =>
      done(request.workspace.appender.overloaded ? overloaded() : null, payload),
    async handle(request) {
      const { prepared, warnings } = takeReport(request, estimate);
      const { accepted, duplicates, position, warnings: ofEffects } = await request.workspace.appender.append(prepared);
      return withWarnings({ accepted, duplicates, position }, [...warnings, ...ofEffects]);
    },
  });

  addRoute(app, 'POST /v1/instances/:id/heartbeat', {
    id: 'sendHeartbeat',
    summary: 'Promise contact every so many seconds. Not an event.',
    body: heartbeat,
    replies: NO_CONTENT,
    onRequest: asPilot,
    handle: (request) =>
      request.workspace.presence.submit({
        instanceId: request.params.id,
        everySeconds: bodyOf(request, heartbeat).everySeconds,
      }),
  });
}
