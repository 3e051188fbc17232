import { parseInput, Refusal } from '@muster/domain';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { queryOf, untilGone } from '../http/route.ts';
import type { ViewName, Watch } from './replies.ts';
import { Streams } from './stream.ts';
import type { View, ViewCall } from './view.ts';
import { VIEWS } from './views.ts';

const MOST_WATCHES = 12;

const when = z.object({ asOf: z.string().optional() });
const watches = z
  .array(
    z.object({
      name: z.enum(Object.keys(VIEWS) as ViewName[]),
      query: z.looseObject({}),
      version: z.string().optional(),
    }),
  )
  .min(1)
  .max(MOST_WATCHES);

function parseWatches(text: string): Watch[] {
  try {
    return parseInput(watches, JSON.parse(text), [], 'watch');
  } catch (error) {
    throw error instanceof SyntaxError ? new Refusal('invalid_field', 'watch is not JSON.', { field: 'watch' }) : error;
  }
}

/** These serve the page of the same release, so they are no part of the documented API. */
export function addViewRoutes(app: FastifyInstance, context: ApiContext): void {
  const options = { schema: { hide: true }, onRequest: allow(context, ['ops']) };
  const streams = new Streams(VIEWS);

  function callOf(reply: FastifyReply): ViewCall {
    const { workspace, log } = reply.request;
    return { workspace, log, resultCeiling: context.resultCeiling, signal: untilGone(reply, context.closing) };
  }

  for (const [name, view] of Object.entries<View>(VIEWS)) {
    app.get(`/v1/board/${name}`, options, (request, reply) =>
      view.read(queryOf(request, view.query), { ...callOf(reply), ...queryOf(request, when) }),
    );
  }

  app.get('/v1/board/live', { ...options, exposeHeadRoute: false }, (request, reply) => {
    const watched = parseWatches(queryOf(request, z.object({ watch: z.string() })).watch);
    const checkToken = (): Promise<unknown> => context.access.authenticate(request.headers.authorization);
    // The second header has nginx pass each message on at once, even where it buffers other replies.
    reply.headers({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
    return reply.send(streams.open(watched, callOf(reply), checkToken));
  });
}
