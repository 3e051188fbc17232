import type { Principal } from '@muster/db';
import { parseInput, type Warning } from '@muster/domain';
import type { Exactly } from '@muster/payload';
import type {
  FastifyInstance,
  FastifyReply,
  FastifyRequest,
  FastifySchema,
  HTTPMethods,
  RouteShorthandOptions,
} from 'fastify';
import { z } from 'zod';
import type { Workspace } from '../workspace/workspaces.ts';
import { problem } from './problems.ts';

declare module 'fastify' {
  /** Set by `allow`. */
  interface FastifyRequest {
    principal: Principal;
    workspace: Workspace;
  }
}

/** A request whose `:id` and `:tool` are those of its route's path. */
export type RouteRequest = FastifyRequest<{ Params: { id: string; tool: string } }>;

type Replies = Record<number, z.ZodType>;
type ReplyOf<Declared extends Replies> = z.infer<Declared[keyof Declared & number]>;

interface Route<Declared extends Replies, Reply>
  extends Pick<RouteShorthandOptions, 'onRequest' | 'preParsing' | 'errorHandler'> {
  /** OpenAPI's `operationId`. Generated clients name their methods by it, so it never changes. */
  id: string;
  summary: string;
  /** These two only feed OpenAPI: `handle` validates with `bodyOf` and `queryOf`, whose errors name cause and remedy. */
  body?: z.ZodType;
  querystring?: z.ZodType;
  /** The reply's media type, where it is not JSON. */
  produces?: string;
  /** By status. The lowest is sent, unless `handle` sets another. */
  replies: Declared;
  handle(request: RouteRequest, reply: FastifyReply): Promise<Exactly<Reply, ReplyOf<Declared>>>;
}

/** Serves a route and describes it in OpenAPI. The compiler holds `handle` to `replies`; nothing is checked at run time. */
export function addRoute<Declared extends Replies, Reply extends ReplyOf<Declared>>(
  app: FastifyInstance,
  address: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`,
  { id, summary, body, querystring, produces, replies, handle, ...hooks }: Route<Declared, Reply>,
): void {
  const [method, url] = address.split(' ') as [HTTPMethods, string];
  const status = Number(Object.keys(replies)[0]);
  const schema: FastifySchema = {
    operationId: id,
    summary,
    ...(body && { body }),
    ...(querystring && { querystring }),
    ...(produces && { produces: [produces] }),
    ...(!hooks.onRequest && { security: [] }),
    response: { ...replies, default: { content: { 'application/problem+json': { schema: problem } } } },
  };
  app.route({
    ...hooks,
    method,
    url,
    schema,
    handler: (request, reply): Promise<unknown> => handle(request as RouteRequest, reply.code(status)),
  });
}

export const NO_CONTENT = { 204: z.undefined() as z.ZodType<void> };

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

/** Aborts when the caller leaves or the server stops, so that nothing waits for nobody. */
export function untilGone(reply: FastifyReply, closing: AbortSignal): AbortSignal {
  const gone = new AbortController();
  const leave = (): void => {
    closing.removeEventListener('abort', leave);
    // Nothing waits once the reply is sent, and an abort costs a stack trace.
    if (!reply.raw.writableFinished) gone.abort();
  };
  closing.addEventListener('abort', leave);
  reply.raw.once('close', leave);
  if (closing.aborted || reply.raw.destroyed) leave();
  return gone.signal;
}
