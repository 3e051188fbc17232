import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildApi } from '@muster/api';
import { createWorkspace, type Database, listenForProjections, openDatabase, readProgress } from '@muster/db';
import { countWaiting, createTestDatabase, holdOpen, queryOnce } from '@muster/db/testing';
import { DEFAULT_CEILING } from '@muster/payload';
import { type Difference, startWorker, verifyWorkspace } from '@muster/worker';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { apiOf } from './api.ts';
import { event } from './events.ts';
import { scratchFolder } from './scratch.ts';

export interface MusterOptions {
  /** Each has its own pool and memory, as a process of its own would. */
  apis?: number;
  workers?: number;
  /** A migrated database, which is left as it is. Without it a new one is made, and dropped at the end. */
  databaseUrl?: string;
  resultCeiling?: number;
  /** The APIs wake the workers through the queue, as separate processes do. */
  wakeByQueue?: boolean;
}

export type Muster = Awaited<ReturnType<typeof startMuster>>;
export type Workspace = Awaited<ReturnType<Muster['workspace']>>;

/** A notice that comes before the listener is connected is missed, so the wait also looks by itself. */
const LOOK_AGAIN_MS = 250;

async function untilProjected(db: Database, databaseUrl: string, workspaceId: number) {
  const { head, checkpoint } = await readProgress(db, workspaceId);
  if (checkpoint >= head) return;
  let wake = () => {};
  const stopListening = listenForProjections(databaseUrl, () => wake());
  try {
    while ((await readProgress(db, workspaceId)).checkpoint < head)
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, LOOK_AGAIN_MS);
      });
  } finally {
    await stopListening();
  }
}

/** API and worker in this process, from source, on real Postgres and a loopback port, with a workspace `default`. */
export async function startMuster({ apis = 1, workers = 1, ...options }: MusterOptions = {}) {
  const database = options.databaseUrl ? undefined : await createTestDatabase();
  const databaseUrl = options.databaseUrl ?? (database?.url as string);
  const sql = (statement: string) => queryOnce(databaseUrl, statement);
  const db = openDatabase(databaseUrl, { poolSize: 3 });
  const lines: string[] = [];
  const log = pino({ level: 'trace' }, { write: (line) => void lines.push(line) });
  const queues = { databaseUrl, onError: () => {} };

  const running = new Set<{ wake(workspaceId: number, urgent?: boolean): void; stop(): Promise<void> }>();
  async function addWorker() {
    const pool = openDatabase(databaseUrl, { poolSize: 5 });
    const { wake, stop } = await startWorker({ db: pool, queues, log });
    running.add({ wake, stop: () => stop().finally(() => pool.destroy()) });
  }
  function wakeWorkers(workspaceId: number, urgent?: boolean) {
    for (const worker of running) worker.wake(workspaceId, urgent);
  }
  async function stopWorkers() {
    const stopping = [...running].map((worker) => worker.stop());
    running.clear();
    await Promise.all(stopping);
  }

  async function startApi() {
    const pool = openDatabase(databaseUrl);
    const app = await buildApi({
      db: pool,
      queues,
      log,
      resultCeiling: options.resultCeiling ?? DEFAULT_CEILING,
      loopbackOnly: true,
      boardFolder: fileURLToPath(new URL('../dist/board/', import.meta.url)),
      wakeWorker: options.wakeByQueue ? undefined : wakeWorkers,
    });
    const url = await app.listen({ host: '127.0.0.1', port: 0 });
    return { url, app, stop: () => app.close().finally(() => pool.destroy()) };
  }

  const [servers] = await Promise.all([
    Promise.all(Array.from({ length: apis }, startApi)),
    ...Array.from({ length: workers }, addWorker),
  ]);

  let workspaces = 0;
  /** A new workspace, as seen through the first API. It costs far less than a new server. */
  async function workspace(name = `workspace ${++workspaces}`) {
    const access = await createWorkspace(db, name);
    const { id } = await db.selectFrom('workspaces').select('id').where('name', '=', name).executeTakeFirstOrThrow();
    const via = (index: number) => apiOf({ ...access, url: servers[index].url });
    const { url } = servers[0];
    const home = scratchFolder();
    const dataDir = join(home, 'data');
    mkdirSync(dataDir);
    writeFileSync(join(dataDir, 'local.json'), JSON.stringify({ url, ...access }));
    return {
      id,
      name,
      url,
      databaseUrl,
      ...access,
      ...via(0),
      via,
      /** A scratch HOME, whose data folder leads the SDK and the program to this workspace. */
      home,
      dataDir,
      /** Resolves once the views hold every event acknowledged so far. A tool call waits for that by itself. */
      projected: () => untilProjected(db, databaseUrl, id),
      /** Fails unless every stored row equals a replay of the log. */
      async verify() {
        const found: Difference[] = [];
        const { gapAt } = await verifyWorkspace(db, databaseUrl, id, { onDifference: (each) => found.push(each) });
        expect({ found, gapAt }).toEqual({ found: [] });
      },
    };
  }

  let stopped: Promise<void> | undefined;
  async function stop() {
    await Promise.all([...servers.map((server) => server.stop()), stopWorkers(), db.destroy()]);
    await database?.drop();
  }

  return {
    ...(await workspace('default')),
    workspace,
    db,
    sql,
    /** The first API, for `inject`. */
    app: servers[0].app,
    logs: () => lines.join(''),
    addWorker,
    stopWorkers,
    hold: (statement: string) => holdOpen(databaseUrl, statement),
    waitingFor: (table: string) => countWaiting(databaseUrl, table),
    stop: () => (stopped ??= stop()),
  };
}

/** A server for this test alone. */
export async function musterForTest(options?: MusterOptions) {
  const muster = await startMuster(options);
  onTestFinished(muster.stop);
  return muster;
}

/** One server for a test file. The result is filled in before the first test, so do not take it apart earlier. */
export function musterForFile(options?: MusterOptions) {
  const muster = {} as Muster;
  beforeAll(async () => void Object.assign(muster, await startMuster(options)));
  afterAll(() => muster.stop?.());
  return muster;
}

/** One server for a test file, and a Lead of its own for each test. */
export function teamsForFile(options?: MusterOptions) {
  const muster = musterForFile(options);

  async function team(leadConfig?: object) {
    const lead = await muster.register('Lead', { supervisorId: null, config: leadConfig });
    const hire = (name: string, fields = {}) => muster.register(name, { supervisorId: lead.instanceId, ...fields });
    return { muster, lead, hire };
  }

  /** A team with one connected Pilot, named Shop. */
  async function pair(config?: object) {
    const made = await team();
    const pilot = await made.hire('Shop', { config });
    await pilot.report(event('agent.connected'));
    return { ...made, pilot };
  }

  return { muster, team, pair };
}
