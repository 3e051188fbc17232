import { hasEvent } from '@muster/db';
import { identifier } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, queryOf } from '../http/route.ts';

const inquiry = z.object({ eventId: identifier });

export function addSnapshotRoutes(app: FastifyInstance, context: ApiContext): void {
  addRoute(app, 'GET /v1/instances/:id/snapshot', {
    id: 'findSnapshot',
    summary: 'Ask whether the log holds a snapshot, before sending a difference from it. Not contact.',
    querystring: inquiry,
    replies: { 200: z.object({ stored: z.boolean() }) },
    onRequest: allow(context, 'pilot'),
    async handle(request) {
      const { workspace, params } = request;
      return { stored: await hasEvent(workspace.db, workspace.id, params.id, queryOf(request, inquiry).eventId) };
    },
  });
}
