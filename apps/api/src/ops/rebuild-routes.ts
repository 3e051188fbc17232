import {
  abandonRebuild,
  findRebuild,
  openSender,
  REBUILD_QUEUE,
  type Rebuild,
  recentRebuilds,
  type Sender,
  startRebuild,
} from '@muster/db';
import { quoted, Refusal, storable } from '@muster/domain';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { addRoute, type RouteRequest } from '../http/route.ts';

const rebuildReply = z.object({
  id: z.string(),
  state: z.enum(['running', 'done', 'failed', 'cancelled']),
  done: z.int(),
  total: z.int(),
  error: z.string().optional(),
  startedAt: z.string(),
  endedAt: z.string().optional(),
});
type RebuildReply = z.infer<typeof rebuildReply>;

function shown({ id, state, done, total, error, startedAt, endedAt }: Rebuild): RebuildReply {
  return {
    id,
    state,
    done,
    total,
    error: error ?? undefined,
    startedAt: startedAt.toISOString(),
    endedAt: endedAt?.toISOString(),
  };
}

export function addRebuildRoutes(app: FastifyInstance, context: ApiContext): void {
  const { db, queues } = context;
  const onRequest = allow(context, ['ops']);
  let sender: Promise<Sender<{ id: string }>> | undefined;
  app.addHook('onClose', async () => (await sender?.catch(() => undefined))?.close());

  async function wakeWorker(id: string): Promise<void> {
    sender ??= openSender<{ id: string }>(REBUILD_QUEUE, queues).catch((error) => {
      sender = undefined;
      throw error;
    });
    await (await sender).add({ id });
  }

  async function named({ workspace, params }: RouteRequest): Promise<Rebuild> {
    const id = storable(params.id);
    const rebuild = await findRebuild(db, workspace.id, id);
    if (rebuild) return rebuild;
    throw new Refusal('rebuild_not_found', `id ${quoted(id)} is no rebuild of this workspace; see GET /v1/rebuilds.`);
  }

  addRoute(app, 'POST /v1/rebuilds', {
    id: 'startRebuild',
    summary: 'Rebuild the views from the log while the old ones serve. One that is running is given back.',
    replies: { 202: rebuildReply },
    onRequest,
    async handle({ workspace }, reply) {
      const rebuild = await startRebuild(db, workspace.id);
      // No request waits on the queue: without the job, a worker's sweep finds the rebuild.
      wakeWorker(rebuild.id).catch(queues.onError);
      reply.header('location', `/v1/rebuilds/${rebuild.id}`);
      return shown(rebuild);
    },
  });

  addRoute(app, 'GET /v1/rebuilds', {
    id: 'listRebuilds',
    summary: 'The latest rebuilds, newest first.',
    replies: { 200: z.object({ rebuilds: z.array(rebuildReply) }) },
    onRequest,
    handle: async ({ workspace }) => ({ rebuilds: (await recentRebuilds(db, workspace.id)).map(shown) }),
  });

  addRoute(app, 'GET /v1/rebuilds/:id', {
    id: 'readRebuild',
    summary: 'How far a rebuild is.',
    replies: { 200: rebuildReply },
    onRequest,
    handle: async (request) => shown(await named(request)),
  });

  addRoute(app, 'DELETE /v1/rebuilds/:id', {
    id: 'cancelRebuild',
    summary: 'Cancel a rebuild. One that has ended stays as it is.',
    replies: { 200: rebuildReply },
    onRequest,
    async handle(request) {
      await abandonRebuild(db, await named(request), 'cancelled');
      return shown(await named(request));
    },
  });
}
