import { createTestDatabase, queryOnce } from '@muster/db/testing';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { addWorkspace, type Deployment, deploy, type Redis, Relay, startRedis } from '../../../../faults/rig/index.ts';
import { apiOf, event, runCli } from '../support/index.ts';

export type Tenant = Awaited<ReturnType<ReturnType<typeof useStage>['workspace']>>;

export const started = (runId = 'r1') => event('run.started', { runId, objective: 'Fix the cart' });

/** One request to `/mcp`, as a client with no session makes it. */
export async function overMcp(url: string, token: string, method: string, params: unknown = {}) {
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  const text = await response.text();
  return { status: response.status, text, result: JSON.parse(/^data: ([^\n]*)/m.exec(text)?.[1] ?? text).result };
}

/** Separate API and worker processes for one test file, with a relay before their database. */
export function useStage({ apis = 1, workers = 1, redis = false, env = {} } = {}) {
  let workspaces = 0;
  const stage = {
    ...({} as Deployment & { databaseUrl: string; relay: Relay; redis: Redis }),
    sql: (statement: string) => queryOnce(stage.databaseUrl, statement),
    logs: () => [...stage.apis, ...stage.workers].map(({ output }) => output).join(''),
    /** Runs a statement in a transaction that stays open until the result is called. */
    async hold(statement: string) {
      const session = new pg.Client(stage.databaseUrl).on('error', () => {});
      await session.connect();
      await session.query(`begin; ${statement}`);
      return () => session.end();
    },
    /** A new workspace, as seen through the first API. */
    async workspace(name = `workspace ${++workspaces}`) {
      const access = await addWorkspace(stage.databaseUrl, name);
      const [{ id }] = await stage.sql(`select id from workspaces where name = '${name}'`);
      const via = (index: number) => apiOf({ ...access, url: stage.apis[index].url });
      const { url } = stage.apis[0];
      const env = { DATABASE_URL: stage.databaseUrl, MUSTER_URL: url, MUSTER_TOKEN: access.opsToken };
      const cli = (args: string[], input?: string) => runCli(args, { env, input });
      return { id, name, url, ...access, ...via(0), via, cli };
    },
  };

  let dropDatabase: (() => Promise<void>) | undefined;
  beforeAll(async () => {
    const database = await createTestDatabase();
    dropDatabase = database.drop;
    stage.databaseUrl = database.url;
    stage.relay = await Relay.to(database.url);
    if (redis) stage.redis = await startRedis();
    const services = { DATABASE_URL: stage.relay.url, REDIS_URL: stage.redis?.url, ...env };
    Object.assign(stage, await deploy(services, { apis, workers }));
  });
  afterAll(async () => {
    await stage.stop?.();
    await stage.redis?.program.stop();
    stage.relay?.close();
    await dropDatabase?.();
  });
  return stage;
}
