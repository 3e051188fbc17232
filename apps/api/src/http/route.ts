import type { Principal } from '@muster/db';
import { parseInput, type Warning } from '@muster/domain';
import type { FastifyReply, FastifyRequest, FastifySchema } from 'fastify';
import { z } from 'zod';
import type { Workspace } from '../workspaces.ts';

declare module 'fastify' {
  /** Set by `allow`. */
  interface FastifyRequest {
    principal: Principal;
    workspace: Workspace;
  }
}

export interface AgentRoute {
  Params: { id: string };
}

export const warningList = z.array(z.object({ code: z.string(), message: z.string() })).optional();

/** The schemas only feed OpenAPI. A handler validates with `bodyOf` and `queryOf`, whose errors name cause and remedy. */
export const documented = (summary: string, schema: FastifySchema = {}): { schema: FastifySchema } => ({
  schema: { summary, ...schema },
});

export const bodyOf = <Body>(request: FastifyRequest, schema: z.ZodType<Body>, warnings: Warning[] = []): Body =>
  parseInput(schema, request.body ?? {}, warnings);

/** An empty parameter, as in `?cursor=`, is an absent one. */
export function queryOf<Query>(request: FastifyRequest, schema: z.ZodType<Query>): Query {
  return parseInput(
    schema,
    Object.fromEntries(Object.entries(request.query as object).filter(([, value]) => value !== '')),
    [],
  );
}

export const withWarnings = <Reply extends object>(
  reply: Reply,
  warnings: Warning[],
): Reply & { warnings?: Warning[] } => (warnings.length === 0 ? reply : { ...reply, warnings });

/** Aborts when the caller leaves or the server stops, so that nothing waits for nobody. */
export function untilGone(reply: FastifyReply, closing: AbortSignal): AbortSignal {
  const gone = new AbortController();
  const leave = (): void => {
    closing.removeEventListener('abort', leave);
    gone.abort();
  };
  closing.addEventListener('abort', leave);
  reply.raw.once('close', leave);
  if (closing.aborted || reply.raw.destroyed) leave();
  return gone.signal;
}
