import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { DatabaseUnavailable } from '@muster/db';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { admit } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { untilGone } from '../http/route.ts';
import { callTool, refusedResult } from '../tools/call-tool.ts';
import { buildMcpServer, type CallTool } from './build-server.ts';

export function addMcpRoutes(app: FastifyInstance, context: ApiContext): void {
  /** Requests whose token could not be checked. They may list the tools, which are public, and each call is refused. */
  const unchecked = new WeakMap<FastifyRequest, DatabaseUnavailable>();

  async function onRequest(request: FastifyRequest): Promise<void> {
    await admit(context, request, ['agent']).catch((error) => {
      if (!(error instanceof DatabaseUnavailable)) throw error;
      unchecked.set(request, error);
    });
  }

  function callerFor(request: FastifyRequest, reply: FastifyReply): CallTool {
    const { workspace, principal, log } = request;
    const outage = unchecked.get(request);
    if (outage) return async () => refusedResult(outage, log);
    const caller = { workspace, leadId: principal.instanceId as string, resultCeiling: context.resultCeiling, log };
    return (name, args) => callTool(name, args, { ...caller, signal: untilGone(reply, context.closing) });
  }

  async function handler(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const call = callerFor(request, reply);
    const serve = toNodeHandler(createMcpHandler(() => buildMcpServer(call)));
    reply.hijack();
    await serve(request.raw, reply.raw, request.body);
  }

  // The protocol declares these replies, and its library writes them.
  const schema = { operationId: 'callMcp', summary: "The tools over MCP's Streamable HTTP, as the token's agent." };
  app.post('/mcp', { schema, onRequest }, handler);
  // The server is stateless, and the protocol wants a 405 for these.
  app.route({ method: ['GET', 'DELETE'], url: '/mcp', schema: { hide: true }, onRequest, handler });
}
