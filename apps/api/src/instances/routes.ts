import { listAgents, type RosterEntry, readChain } from '@muster/db';
import { agentConfig, storable, type Warning } from '@muster/domain';
import { warningList, withWarnings } from '@muster/payload';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { agentNotFound } from '../access/access.ts';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, bodyOf, queryOf } from '../http/route.ts';
import { explainRules, rulesReply } from '../rules/explain-rules.ts';
import { agentChange, changeAgent } from './change-agent.ts';
import { registerAgent, registration } from './register-agent.ts';

const PAGE = 500;

const registered = z.object({ instanceId: z.string(), name: z.string(), warnings: warningList });
const instance = z.object({
  instanceId: z.string(),
  name: z.string(),
  supervisorId: z.string().nullable(),
  config: agentConfig,
  closed: z.literal(true).optional(),
});
const listing = z.object({
  cursor: z.base64url('is not one that this route gave; pass nextCursor unchanged').optional(),
});

function shown({ instanceId, name, supervisorId, config, closed }: RosterEntry): z.infer<typeof instance> {
  return { instanceId, name, supervisorId, config, closed: closed || undefined };
}

export function addInstanceRoutes(app: FastifyInstance, context: ApiContext): void {
  const asOps = allow(context, ['ops']);

  addRoute(app, 'POST /v1/instances', {
    id: 'registerAgent',
    summary: 'Register an agent. An existing instanceId is left unchanged.',
    body: registration,
    replies: { 200: registered, 201: registered.extend({ token: z.string() }) },
    onRequest: allow(context, ['ops', 'runner']),
    async handle(request, reply) {
      const warnings: Warning[] = [];
      const agent = await registerAgent(request.workspace, request.principal, bodyOf(request, registration, warnings));
      if (agent.token) reply.code(201);
      return withWarnings(agent, warnings);
    },
  });

  addRoute(app, 'GET /v1/instances', {
    id: 'listAgents',
    summary: 'List the agents of the workspace.',
    querystring: listing,
    replies: { 200: z.object({ instances: z.array(instance), nextCursor: z.string().optional() }) },
    onRequest: asOps,
    async handle(request) {
      const after = storable(Buffer.from(queryOf(request, listing).cursor ?? '', 'base64url').toString());
      const agents = await listAgents(request.workspace.db, request.workspace.id, after, PAGE + 1);
      const last = agents.length > PAGE ? agents[PAGE - 1] : undefined;
      return {
        instances: agents.slice(0, PAGE).map(shown),
        nextCursor: last && Buffer.from(last.instanceId).toString('base64url'),
      };
    },
  });

  addRoute(app, 'GET /v1/instances/:id/config', {
    id: 'readRules',
    summary: 'Read the rules in force for an agent and for its team, and where each comes from.',
    replies: { 200: rulesReply },
    onRequest: asOps,
    async handle({ workspace, params }) {
      const [agent, ...above] = await readChain(workspace.db, workspace.id, storable(params.id));
      if (!agent) throw agentNotFound('id', params.id);
      return explainRules([agent, ...above]);
    },
  });

  addRoute(app, 'PATCH /v1/instances/:id', {
    id: 'changeAgent',
    summary: 'Rename, move or configure an agent.',
    body: agentChange,
    replies: { 200: instance.extend({ warnings: warningList }) },
    onRequest: asOps,
    async handle(request) {
      const warnings: Warning[] = [];
      const change = bodyOf(request, agentChange, warnings);
      return withWarnings(shown(await changeAgent(request.workspace, storable(request.params.id), change)), warnings);
    },
  });
}
