import { DatabaseUnavailable } from '@muster/db';
import { LEAST_BUDGET, refusalReply } from '@muster/payload';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { sendProblem } from '../http/problems.ts';
import { addRoute, queryOf, type RouteRequest, untilGone } from '../http/route.ts';
import { callTool, refusedResult, toolNamed } from './call-tool.ts';
import { TOOLS } from './catalog.ts';
import { type ToolResult, toolResult } from './tool.ts';

export const TOOL_REPLIES = {
  ...Object.fromEntries(TOOLS.map(({ name, reply }) => [name, reply])),
  refusal: refusalReply,
};

const body = z.union(TOOLS.map(({ name, description, input }) => input.meta({ title: name, description })));

const querystring = z.object({
  ceiling: z.coerce
    .number()
    .int()
    .min(LEAST_BUDGET)
    .optional()
    .describe("Lowers the server's ceiling on the result's bytes."),
});

/** Even where the token could not be checked, a failed read reaches the Lead as a tool's refusal. */
function errorHandler(error: Error, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  return error instanceof DatabaseUnavailable
    ? reply.code(200).send(refusedResult(error, request.log))
    : sendProblem(error, request, reply);
}

export function addToolRoutes(app: FastifyInstance, context: ApiContext): void {
  async function handle(request: RouteRequest, reply: FastifyReply): Promise<ToolResult> {
    const { workspace, principal, params, log } = request;
    const leadId = params.id ?? (principal.instanceId as string);
    const signal = untilGone(reply, context.closing);
    return callTool(toolNamed(params.tool).name, request.body, {
      workspace,
      leadId,
      resultCeiling: Math.min(context.resultCeiling, queryOf(request, querystring).ceiling ?? Infinity),
      signal,
      log,
    });
  }

  const shared = { body, querystring, replies: { 200: toolResult }, errorHandler, handle };
  addRoute(app, 'POST /v1/instances/:id/tools/:tool', {
    ...shared,
    id: 'callToolAsLead',
    summary: 'Call a tool as this Lead.',
    onRequest: allow(context, 'lead'),
  });
  addRoute(app, 'POST /v1/tools/:tool', {
    ...shared,
    id: 'callTool',
    summary: "Call a tool as the token's own agent.",
    onRequest: allow(context, ['agent']),
  });
}
