import { setTimeout as sleep } from 'node:timers/promises';
import { type Database, type PendingUpgrade, pendingUpgrade } from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import { plural } from '../terminal/amounts.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';

const POLL_MS = 250;

/** Where the views are an older release's, says so on stderr and shows their rebuild. Gives a way to stop watching. */
export async function announceUpgrade(db: Database): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const first = await pendingUpgrade(db, FOLD_VERSION);
  const watching = first && watch(db, first, stopping.signal);
  return async () => {
    stopping.abort();
    await watching;
  };
}

async function watch(db: Database, first: PendingUpgrade, stopped: AbortSignal): Promise<void> {
  console.error(
    `Muster was upgraded, and is rebuilding its views from ${plural(first.left, 'event')}. ` +
      'Agents can report meanwhile, but the status may not be ready until it is done.',
  );
  await withProgressBar('Upgrading', async (bar) => {
    let latest: PendingUpgrade | undefined = first;
    while (latest && !stopped.aborted) {
      bar.update(Math.max(0, first.left - latest.left), first.left);
      await sleep(POLL_MS);
      const before: PendingUpgrade = latest;
      // The rebuild outlasts an outage of the database, and the worker logs it.
      latest = await pendingUpgrade(db, FOLD_VERSION).catch(() => before);
      if (!latest?.error || latest.error === before.error) continue;
      bar.clear();
      console.error(`The rebuild failed, and will be tried again in a minute: ${latest.error}`);
    }
  });
  if (!stopped.aborted) console.error('The upgrade is done.');
}
