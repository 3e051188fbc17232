import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listDumps, takeDump } from '@muster/db/dumps';
import { lookAgain } from '@muster/pilot';
import type { Logger } from 'pino';
import { rotateLog, serviceLog } from './log-file.ts';

/** A timer of a day would never fire on a laptop that sleeps or restarts, so the dumps' age is looked at instead. */
const LOOK_MS = 60_000;
const DUMP_EVERY_MS = 86_400_000;
const LOOKS_AFTER_FAILURE = 15;
const CHECKOUTS_EVERY_LOOKS = 3;

/**
 * Rotates the data folder's logs, looks again at this machine's checkouts and, given its own cluster, dumps that daily.
 * Gives the way to stop.
 */
export function startUpkeep(
  dataDir: string,
  clusterUrl: string | undefined,
  log: Pick<Logger, 'info' | 'error'>,
  lookMs = LOOK_MS,
): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const complain = (error: unknown): void => void (signal.aborted || log.error((error as Error).message));
  let resting = 0;

  async function dumpIfDue(url: string): Promise<void> {
    const age = Date.now() - (listDumps(dataDir)[0]?.at ?? 0);
    if ((age >= 0 && age < DUMP_EVERY_MS) || resting-- > 0) return;
    resting = LOOKS_AFTER_FAILURE;
    log.info({ file: await takeDump(dataDir, url, signal) }, 'The database was dumped');
    resting = 0;
  }

  async function keepUp(): Promise<void> {
    while (await sleep(lookMs, true, { signal }).catch(() => false)) {
      for (const file of [serviceLog(dataDir), join(dataDir, 'postgres.log')]) rotateLog(file);
      if (clusterUrl) await dumpIfDue(clusterUrl).catch(complain);
    }
  }

  async function watchCheckouts(): Promise<void> {
    while (await sleep(CHECKOUTS_EVERY_LOOKS * lookMs, true, { signal }).catch(() => false)) {
      await lookAgain(dataDir, { signal }).catch(complain);
    }
  }

  const running = Promise.all([keepUp(), watchCheckouts()]);
  return async () => {
    stopping.abort();
    await running;
  };
}
