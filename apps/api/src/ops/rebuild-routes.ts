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
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { documented } from '../http/route.ts';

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

const ofOne = { params: z.object({ id: z.string() }), response: { 200: rebuildReply } };

function shown({ id, state, done, total, error, startedAt, endedAt }: Rebuild): RebuildReply {
  const times = { startedAt: startedAt.toISOString(), endedAt: endedAt?.toISOString() };
  return { id, state, done, total, error: error ?? undefined, ...times };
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

  async function named({ workspace, params }: FastifyRequest): Promise<Rebuild> {
    const id = storable((params as { id: string }).id);
    const rebuild = await findRebuild(db, workspace.id, id);
    if (rebuild) return rebuild;
    throw new Refusal('rebuild_not_found', `id ${quoted(id)} is no rebuild of this workspace; see GET /v1/rebuilds.`);
  }

  app.post(
    '/v1/rebuilds',
    {
      ...documented('Rebuild the views from the log while the old ones serve. One that is running is given back.', {
        response: { 202: rebuildReply },
      }),
      onRequest,
    },
    async ({ workspace }, reply) => {
      const rebuild = await startRebuild(db, workspace.id);
      // No request waits on the queue: without the job, a worker's sweep finds the rebuild.
      wakeWorker(rebuild.id).catch(queues.onError);
      return reply.code(202).header('location', `/v1/rebuilds/${rebuild.id}`).send(shown(rebuild));
    },
  );

  app.get(
    '/v1/rebuilds',
    {
      ...documented('The latest rebuilds, newest first.', {
        response: { 200: z.object({ rebuilds: z.array(rebuildReply) }) },
      }),
      onRequest,
    },
    async ({ workspace }) => ({ rebuilds: (await recentRebuilds(db, workspace.id)).map(shown) }),
  );

  app.get('/v1/rebuilds/:id', { ...documented('How far a rebuild is.', ofOne), onRequest }, async (request) =>
    shown(await named(request)),
  );

  app.delete(
    '/v1/rebuilds/:id',
    { ...documented('Cancel a rebuild. One that has ended stays as it is.', ofOne), onRequest },
    async (request) => {
      await abandonRebuild(db, await named(request), 'cancelled');
      return shown(await named(request));
    },
  );
}
