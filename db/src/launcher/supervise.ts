import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { type Cluster, readUrl, writeUrl } from './cluster.ts';
import { clearLeftover } from './leftover.ts';
import { type Postmaster, startPostmaster } from './postmaster.ts';

export interface LocalPostgres {
  url: string;
  stop(): Promise<void>;
}

const RESTART_PAUSE_MS = 250;

/** The backends of a killed postmaster hold its memory until they notice, which takes a moment. */
async function startPatiently(cluster: Cluster, port: number): Promise<Postmaster> {
  for (let attemptsLeft = 40; ; attemptsLeft--) {
    try {
      return await startPostmaster(cluster, port);
    } catch (error) {
      if (attemptsLeft === 0 || !(error as Error).message.includes('shared memory block')) throw error;
      await sleep(RESTART_PAUSE_MS);
    }
  }
}

/** Starts the cluster, on its last port if that is free, and starts it again at the same URL whenever it dies. */
export async function supervise(cluster: Cluster): Promise<LocalPostgres> {
  await clearLeftover(cluster.folder);
  const url = readUrl(cluster.urlFile);
  const port = await getPort({ host: '127.0.0.1', port: Number(url.port) || undefined });
  url.port = String(port);
  writeUrl(cluster.urlFile, url.href);

  let postmaster = await startPatiently(cluster, port);
  const stopping = new AbortController();
  const stopRequested = new Promise((resolve) => stopping.signal.addEventListener('abort', resolve));

  async function keepRunning(): Promise<void> {
    let pause = RESTART_PAUSE_MS;
    for (;;) {
      await Promise.race([postmaster.exited, stopRequested]);
      await sleep(pause, undefined, { signal: stopping.signal }).catch(() => {});
      if (stopping.signal.aborted) return postmaster.stop();
      try {
        postmaster = await startPatiently(cluster, port);
        pause = RESTART_PAUSE_MS;
      } catch (error) {
        console.error(`muster: ${(error as Error).message} Trying again.`);
        pause = Math.min(pause * 2, 10_000);
      }
    }
  }

  const stopped = keepRunning();
  return {
    url: url.href,
    stop(): Promise<void> {
      stopping.abort();
      return stopped;
    },
  };
}
