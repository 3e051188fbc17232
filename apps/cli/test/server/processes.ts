import { countWaiting, createTestDatabase, holdOpen, queryOnce } from '@muster/db/testing';
import { afterAll, beforeAll } from 'vitest';
import { addWorkspace, type Deployment, deploy, type Redis, Relay, startRedis } from '../../../../faults/rig/index.ts';
import { apiOf } from '../support/index.ts';

/** Separate API and worker processes for one test file, with a relay before their database. */
export function processesForFile({ apis = 1, workers = 1, redis = false } = {}) {
  let workspaces = 0;
  const processes = {
    ...({} as Deployment & { databaseUrl: string; relay: Relay; redis: Redis }),
    sql: (statement: string) => queryOnce(processes.databaseUrl, statement),
    waitingFor: (table: string) => countWaiting(processes.databaseUrl, table),
    hold: (statement: string) => holdOpen(processes.databaseUrl, statement),
    /** A new workspace, as seen through the first API. */
    async workspace(name = `workspace ${++workspaces}`) {
      const access = await addWorkspace(processes.databaseUrl, name);
      const [{ id }] = await processes.sql(`select id from workspaces where name = '${name}'`);
      const via = (index: number) => apiOf({ ...access, url: processes.apis[index].url });
      return { id, ...via(0), via };
    },
  };

  let dropDatabase: (() => Promise<void>) | undefined;
  beforeAll(async () => {
    const database = await createTestDatabase();
    dropDatabase = database.drop;
    processes.databaseUrl = database.url;
    processes.relay = await Relay.to(database.url);
    if (redis) processes.redis = await startRedis();
    const services = { DATABASE_URL: processes.relay.url, REDIS_URL: processes.redis?.url };
    Object.assign(processes, await deploy(services, { apis, workers }));
  });
  afterAll(async () => {
    await processes.stop?.();
    await processes.redis?.program.stop();
    processes.relay?.close();
    await dropDatabase?.();
  });
  return processes;
}
