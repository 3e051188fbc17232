// Emmett's Postgres store behind the bare route, with routes that start and stop its projector.
import { getPostgreSQLEventStore } from '@event-driven-io/emmett-postgresql';
import pg from 'pg';
import type { ProjectorProgress, ProjectorSettings } from './emmett-peer.ts';
import { FoldProjection, VIEW_TABLE } from './emmett-projection.ts';
import { DATABASE_URL, EVENTS_PATH, type EventsRoute, POOL_SIZE, serve } from './serve.ts';

/** Muster's worker has a pool of its own too. */
const PROJECTOR_POOL_SIZE = 5;

const openPool = (max: number): pg.Pool => new pg.Pool({ connectionString: DATABASE_URL, max, idleTimeoutMillis: 0 });
const openStore = (pool: pg.Pool): ReturnType<typeof getPostgreSQLEventStore> =>
  getPostgreSQLEventStore(DATABASE_URL, { connectionOptions: { pool }, schema: { autoMigration: 'None' } });

const pool = openPool(POOL_SIZE);
const [store, projectorStore] = [openStore(pool), openStore(openPool(PROJECTOR_POOL_SIZE))];
await store.schema.migrate();
await pool.query(VIEW_TABLE);

const projections = new Map<string, FoldProjection>();
let running: { projection: FoldProjection; stop(): Promise<void> } | undefined;

await serve((app) => {
  app.post<EventsRoute>(EVENTS_PATH, async ({ params, body: { events } }) => {
    const { lastEventGlobalPosition } = await store.appendToStream(
      params.id,
      events.map(({ type, data, id }) => ({ type, data, metadata: { id } })),
    );
    return { accepted: events.length, position: Number(lastEventGlobalPosition) };
  });

  app.post<{ Body: ProjectorSettings }>('/projector/start', async ({ body: { name, pulling, notify = false } }) => {
    const projection = projections.get(name) ?? new FoldProjection(name);
    projections.set(name, projection);
    const consumer = projectorStore.consumer({ pulling });
    consumer.projector({ processorId: name, projection: projection.definition(notify) });
    void consumer.start();
    running = { projection, stop: consumer.stop };
    return {};
  });

  app.post('/projector/stop', async () => {
    await running?.stop();
    return {};
  });

  app.get('/projector', async (): Promise<ProjectorProgress> => {
    const { folded = 0, failed = 0, position = 0 } = running?.projection ?? {};
    return { folded, failed, position };
  });
});
