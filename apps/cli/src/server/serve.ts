import { rename, writeFile } from 'node:fs/promises';
import { buildApi } from '@muster/api';
import { migrate, openDatabase } from '@muster/db';
import { holdDataFolder, startLocalPostgres } from '@muster/db/launcher';
import { type LocalFile, localFilePath } from '@muster/pilot';
import { DEFAULT_HOST, isLoopback, ownUrl } from './address.ts';
import { assemble, listen, type Service } from './lifetime.ts';
import { localAccess } from './local-access.ts';
import { createLog } from './log.ts';
import { queueSettings } from './queue-settings.ts';
import { readPrices, resultCeiling } from './settings.ts';
import { announceUpgrade } from './upgrade-notice.ts';
import { startUpkeep } from './upkeep.ts';
import { startWorkerThread } from './worker-thread.ts';

export interface ServeOptions {
  dataDir: string;
  host?: string;
  port: number;
  /** Without it, the data folder's own cluster is used. */
  databaseUrl?: string;
  /** Logs only errors. */
  quiet?: boolean;
}

/** API and worker in one process. */
export function startMuster({
  dataDir,
  host = DEFAULT_HOST,
  port,
  databaseUrl,
  quiet,
}: ServeOptions): Promise<{ local: LocalFile } & Service> {
  return assemble(async (defer) => {
    const ceiling = resultCeiling();
    const prices = readPrices(dataDir);
    const postgres = databaseUrl
      ? { url: databaseUrl, stop: holdDataFolder(dataDir) }
      : await startLocalPostgres(dataDir);
    defer(postgres.stop);
    await migrate(postgres.url, { queueOnRedis: Boolean(process.env.REDIS_URL) });

    const localFolder = databaseUrl ? undefined : dataDir;
    const db = openDatabase(postgres.url, { localFolder });
    defer(() => db.destroy());
    const log = createLog(quiet);
    const queues = queueSettings(postgres.url, log);
    defer(await announceUpgrade(db));
    const worker = await startWorkerThread({ databaseUrl: postgres.url, localFolder, quiet });
    defer(worker.stop);
    const api = await buildApi({
      db,
      queues,
      log,
      resultCeiling: ceiling,
      prices,
      loopbackOnly: isLoopback(host),
      wakeWorker: worker.wake,
    });
    defer(() => api.close());

    defer(startUpkeep(dataDir, databaseUrl ? undefined : postgres.url, log));

    const url = ownUrl(host, new URL(await listen(api, host, port)).port || 80);
    const local = { url, ...(await localAccess(db, dataDir)) };
    const file = localFilePath(dataDir);
    await writeFile(`${file}.new`, `${JSON.stringify(local, null, 2)}\n`, { mode: 0o600, flush: true });
    await rename(`${file}.new`, file);
    return { local };
  });
}
