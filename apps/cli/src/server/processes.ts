import { addHealthRoutes, buildApi, createServer } from '@muster/api';
import { type Database, migrate, openDatabase, type QueueSettings } from '@muster/db';
import { startWorker } from '@muster/worker';
import type { Logger } from 'pino';
import { isLoopback } from './address.ts';
import { reachPostgres, requireMigrated } from './database.ts';
import { assemble, listen, type Service } from './lifetime.ts';
import { createLog } from './log.ts';
import { queueSettings } from './queue-settings.ts';
import { readPrices, resultCeiling } from './settings.ts';

async function connect(
  defer: (undo: () => unknown) => void,
): Promise<{ db: Database; queues: QueueSettings; log: Logger }> {
  const url = process.env.DATABASE_URL;
  if (!url)
    throw new Error('DATABASE_URL is not set. Set it to the Postgres that all processes share, or run `muster serve`.');
  const db = openDatabase(url);
  defer(() => db.destroy());
  await requireMigrated(db);
  const log = createLog();
  return { db, queues: queueSettings(url, log), log };
}

export function startApiProcess(host: string, port: number): Promise<Service> {
  return assemble(async (defer) => {
    const api = await buildApi({
      ...(await connect(defer)),
      resultCeiling: resultCeiling(),
      prices: readPrices(),
      loopbackOnly: isLoopback(host),
    });
    defer(() => api.close());
    return { url: await listen(api, host, port) };
  });
}

/** With a port, it answers health checks there. */
export function startWorkerProcess(host: string, port: number | undefined): Promise<Service> {
  return assemble(async (defer) => {
    const context = await connect(defer);
    defer((await startWorker(context)).stop);
    context.log.info('Worker started');
    if (port === undefined) return {};
    const health = createServer(context.log);
    addHealthRoutes(health, context);
    defer(() => health.close());
    return { url: await listen(health, host, port) };
  });
}

export async function migrateDatabase(): Promise<string[]> {
  const postgres = await reachPostgres();
  return migrate(postgres.url, { queueOnRedis: Boolean(process.env.REDIS_URL) }).finally(postgres.stop);
}
