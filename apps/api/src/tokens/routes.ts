import { createToken, listTokens, listWorkspaces, revokeToken } from '@muster/db';
import { identifier, Refusal, storable } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { bodyOf, documented } from '../http/route.ts';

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

  app.post(
    '/v1/tokens',
    {
      ...documented('Create a token. It is shown this once.', {
        body: grant,
        response: { 201: z.object({ id: z.string(), token: z.string() }) },
      }),
      onRequest,
    },
    async (request, reply) => {
      const asked = bodyOf(request, grant);
      const instanceId = asked.kind === 'ops' ? undefined : asked.instanceId;
      if (instanceId !== undefined) await access.machineOf(request.workspace.id, instanceId, 'instanceId');
      return reply.code(201).send(await createToken(db, request.workspace.id, { ...asked, instanceId }));
    },
  );

  app.get(
    '/v1/tokens',
    {
      ...documented('List tokens, without their secrets.', {
        response: { 200: z.object({ tokens: z.array(listed) }) },
      }),
      onRequest,
    },
    async (request) => ({ tokens: await listTokens(db, request.workspace.id) }),
  );

  app.delete<{ Params: { id: string } }>(
    '/v1/tokens/:id',
    { ...documented('Revoke a token.', { response: { 204: z.undefined() } }), onRequest },
    async (request, reply) => {
      if (!(await revokeToken(db, request.workspace.id, storable(request.params.id)))) {
        throw new Refusal('token_not_found', 'id is no token of this workspace; GET /v1/tokens lists them.');
      }
      access.forgetTokens();
      return reply.code(204).send();
    },
  );

  app.get(
    '/v1/whoami',
    {
      ...documented('Say whose token this is.', {
        response: { 200: z.object({ kind, workspace: z.string(), instanceId: z.string().optional() }) },
      }),
      onRequest: allow(context, kind.options),
    },
    async ({ principal }) => ({
      kind: principal.kind,
      workspace: (await listWorkspaces(db)).find(({ id }) => id === principal.workspaceId)?.name,
      instanceId: principal.instanceId ?? undefined,
    }),
  );
}
