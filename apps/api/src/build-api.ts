import { setMaxListeners } from 'node:events';
import { listenForProjections } from '@muster/db';
import type { FastifyInstance } from 'fastify';
import { Access } from './access/access.ts';
import { addBoardRoutes } from './board/index.ts';
import type { ApiContext, ApiSettings } from './context.ts';
import { createServer } from './http/create-server.ts';
import { addHealthRoutes } from './http/health-routes.ts';
import { guardLoopback } from './http/loopback-guard.ts';
import { addOpenApi } from './http/openapi.ts';
import { addInboxRoutes } from './inbox/routes.ts';
import { addIngestRoutes } from './ingest/routes.ts';
import { addSnapshotRoutes } from './ingest/snapshot-routes.ts';
import { addInstanceRoutes } from './instances/routes.ts';
import { addLogRoutes } from './log/routes.ts';
import { addMcpRoutes } from './mcp/routes.ts';
import { addMetricsRoutes } from './metrics/routes.ts';
import { addRebuildRoutes } from './ops/rebuild-routes.ts';
import { addTokenRoutes } from './tokens/routes.ts';
import { addToolRoutes, TOOL_REPLIES } from './tools/routes.ts';
import { addWebhookRoutes } from './webhooks/routes.ts';
import { openQueueWaker } from './workspace/queue-waker.ts';
import { Workspaces } from './workspace/workspaces.ts';

const ROUTES = [
  addHealthRoutes,
  addInstanceRoutes,
  addIngestRoutes,
  addSnapshotRoutes,
  addInboxRoutes,
  addToolRoutes,
  addMcpRoutes,
  addTokenRoutes,
  addLogRoutes,
  addMetricsRoutes,
  addRebuildRoutes,
  addWebhookRoutes,
  addBoardRoutes,
];

const IDLE_SWEEP_MS = 50;

/** The API, ready to listen. Closing it ends the waits, lets the other requests finish, and frees what it opened. */
export async function buildApi(settings: ApiSettings): Promise<FastifyInstance> {
  const waker = settings.wakeWorker
    ? { wake: settings.wakeWorker, close: async () => {} }
    : await openQueueWaker(settings.queues);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const workspaces = new Workspaces(settings.db, waker.wake);
  const context: ApiContext = { ...settings, access: new Access(settings.db), workspaces, closing: closing.signal };

  const app = createServer(settings.log);
  if (settings.loopbackOnly) guardLoopback(app);
  await addOpenApi(app, TOOL_REPLIES);
  for (const addRoutes of ROUTES) await addRoutes(app, context);

  const stopListening = listenForProjections(settings.queues.databaseUrl, (id, position) =>
    workspaces.heardProjected(id, position),
  );
  let idleSweep: NodeJS.Timeout | undefined;
  app.addHook('preClose', async () => {
    closing.abort();
    // Node closes only the connections that are idle now; one whose request ends later would be kept alive.
    idleSweep = setInterval(() => app.server.closeIdleConnections(), IDLE_SWEEP_MS);
  });
  app.addHook('onClose', async () => {
    clearInterval(idleSweep);
    await Promise.all([stopListening(), waker.close()]);
  });
  return app;
}
