import { DatabaseUnavailable } from '@muster/db';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { sendProblem } from '../http/problems.ts';
import { documented, untilGone } from '../http/route.ts';
import { callTool, refusedResult, toolNamed } from './call-tool.ts';
import { TOOLS } from './catalog.ts';
import type { ToolResult } from './tool.ts';

interface ToolRoute {
  Params: { id?: string; tool: string };
}

const schema = {
  body: z.union(TOOLS.map(({ name, description, input }) => input.meta({ title: name, description }))),
  response: { 200: z.object({ success: z.boolean(), content: z.string() }) },
};

/** Even where the token could not be checked, a failed read reaches the Lead as a tool's refusal. */
function errorHandler(error: Error, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  return error instanceof DatabaseUnavailable
    ? reply.code(200).send(refusedResult(error, request.log))
    : sendProblem(error, request, reply);
}

export function addToolRoutes(app: FastifyInstance, context: ApiContext): void {
  async function handler(request: FastifyRequest<ToolRoute>, reply: FastifyReply): Promise<ToolResult> {
    const { workspace, principal, params, log } = request;
    const leadId = params.id ?? (principal.instanceId as string);
    const signal = untilGone(reply, context.closing);
    return callTool(toolNamed(params.tool).name, request.body, {
      workspace,
      leadId,
      resultCeiling: context.resultCeiling,
      signal,
      log,
    });
  }

  app.post<ToolRoute>(
    '/v1/instances/:id/tools/:tool',
    { ...documented('Call a tool as this Lead.', schema), onRequest: allow(context, 'lead'), errorHandler },
    handler,
  );
  app.post<ToolRoute>(
    '/v1/tools/:tool',
    {
      ...documented("Call a tool as the token's own agent.", schema),
      onRequest: allow(context, ['agent']),
      errorHandler,
    },
    handler,
  );
}
