import { createToken, listTokens, listWorkspaces, revokeToken } from '@muster/db';
import { identifier, Refusal, storable } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, bodyOf, NO_CONTENT } from '../http/route.ts';

const kind = z.enum(['ops', 'agent', 'runner']);
const grant = z
  .object({ kind, instanceId: identifier.optional(), machine: identifier.optional() })
  .refine((asked) => asked.kind === 'ops' || asked.instanceId !== undefined, {
    path: ['instanceId'],
    message: "is missing; name an agent token's agent, or a runner token's Lead",
  });
const listed = z.object({ id: z.string(), ...grant.shape, createdAt: z.string(), revokedAt: z.string().optional() });

export function addTokenRoutes(app: FastifyInstance, context: ApiContext): void {
  const { db, access } = context;
  const onRequest = allow(context, ['ops']);

  addRoute(app, 'POST /v1/tokens', {
    id: 'createToken',
    summary: 'Create a token. It is shown this once.',
    body: grant,
    replies: { 201: z.object({ id: z.string(), token: z.string() }) },
    onRequest,
    async handle(request) {
      const asked = bodyOf(request, grant);
      const instanceId = asked.kind === 'ops' ? undefined : asked.instanceId;
      if (instanceId !== undefined) await access.machineOf(request.workspace.id, instanceId, 'instanceId');
      return createToken(db, request.workspace.id, { ...asked, instanceId });
    },
  });

  addRoute(app, 'GET /v1/tokens', {
    id: 'listTokens',
    summary: 'List tokens, without their secrets.',
    replies: { 200: z.object({ tokens: z.array(listed) }) },
    onRequest,
    handle: async (request) => ({ tokens: await listTokens(db, request.workspace.id) }),
  });

  addRoute(app, 'DELETE /v1/tokens/:id', {
    id: 'revokeToken',
    summary: 'Revoke a token.',
    replies: NO_CONTENT,
    onRequest,
    async handle(request) {
      if (!(await revokeToken(db, request.workspace.id, storable(request.params.id)))) {
        throw new Refusal('token_not_found', 'id is no token of this workspace; GET /v1/tokens lists them.');
      }
      access.forgetTokens();
    },
  });

  addRoute(app, 'GET /v1/whoami', {
    id: 'identifyToken',
    summary: 'Say whose token this is.',
    replies: { 200: z.object({ kind, workspace: z.string(), instanceId: z.string().optional() }) },
    onRequest: allow(context, kind.options),
    handle: async ({ principal }) => ({
      kind: principal.kind,
      workspace: (await listWorkspaces(db)).find(({ id }) => id === principal.workspaceId)?.name as string,
      instanceId: principal.instanceId ?? undefined,
    }),
  });
}
