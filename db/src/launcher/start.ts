import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { clusterFolder, prepareCluster, readUrl, urlFile } from './cluster.ts';
import { readPidFile } from './leftover.ts';
import { folderInUse, lockHolder, type Purpose, tryLock } from './lock.ts';
import { type LocalPostgres, supervise } from './supervise.ts';

const PATIENCE_MS = 30_000;

/** Starts the data folder's private cluster for a server, creating it on first use. */
export function startLocalPostgres(dataDir: string): Promise<LocalPostgres> {
  return acquire(resolve(dataDir), 'serve');
}

/** Uses the cluster of a running server, which `stop` then leaves alone, or else starts it for the moment. */
export function reachLocalPostgres(dataDir: string): Promise<LocalPostgres> {
  return acquire(resolve(dataDir), 'command');
}

async function acquire(dataDir: string, purpose: Purpose): Promise<LocalPostgres> {
  if (process.platform === 'win32') throw new Error('On Windows, set DATABASE_URL or run Muster under WSL.');
  const deadline = Date.now() + PATIENCE_MS;
  do {
    const release = tryLock(dataDir, purpose);
    if (release) return own(dataDir, release);
    if (lockHolder(dataDir).purpose === 'serve') {
      if (purpose === 'serve') break;
      if (readPidFile(clusterFolder(dataDir)).ready)
        return { url: readUrl(urlFile(dataDir)).href, stop: async () => {} };
    }
    await sleep(100);
  } while (Date.now() < deadline);
  throw folderInUse(dataDir);
}

async function own(dataDir: string, release: () => void): Promise<LocalPostgres> {
  try {
    const postgres = await supervise(await prepareCluster(dataDir));
    let stopped: Promise<void> | undefined;
    return { url: postgres.url, stop: () => (stopped ??= postgres.stop().finally(release)) };
  } catch (error) {
    release();
    throw error;
  }
}
