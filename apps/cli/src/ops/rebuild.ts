import { setTimeout as sleep } from 'node:timers/promises';
import type { Rebuild } from '@muster/db';
import { locateServer, RequestError, request } from '@muster/pilot';
import { plural } from '../terminal/amounts.ts';
import { withProgressBar } from '../terminal/progress-bar.ts';

const POLL_MS = 100;
/** The rebuild outlives a server that restarts, so the watch does too, for this long. */
const OUTAGE_MS = 30_000;
const STANDSTILL_MS = 15_000;

type Followed = Pick<Rebuild, 'id' | 'state' | 'done' | 'total'> & { error?: string | null };

/** The server is found anew each time, since it may come back on another port. */
const call = <Reply = Followed>(method: string, route = ''): Promise<Reply> =>
  request<Reply>(locateServer('ops'), method, `/v1/rebuilds${route}`);

export function requireDone({ id, state, error }: Followed): void {
  if (state === 'cancelled') throw new Error(`Rebuild ${id} was cancelled. The old views still serve.`);
  if (state === 'failed') throw new Error(`Rebuild ${id} failed, and the old views still serve: ${error}`);
}

export async function rebuild(): Promise<void> {
  const began = Date.now();
  let latest = await call('POST');
  console.error(`Rebuild ${latest.id} is running. It goes on without this command; --cancel stops it.`);
  await withProgressBar('Rebuilding', async (bar) => {
    let [answeredAt, movedAt] = [began, began];
    while (latest.state === 'running') {
      bar.update(latest.done, latest.total);
      await sleep(POLL_MS);
      const before = latest;
      try {
        latest = await call('GET', `/${before.id}`);
        answeredAt = Date.now();
      } catch (error) {
        const passing = error instanceof RequestError && (error.status ?? 503) >= 500;
        if (!passing || Date.now() - answeredAt > OUTAGE_MS) throw error;
      }
      if (latest.done !== before.done) movedAt = Date.now();
      if (Date.now() - movedAt < STANDSTILL_MS) continue;
      movedAt = Number.POSITIVE_INFINITY;
      bar.clear();
      console.error('No worker is advancing it. Start `muster worker`, or run `muster rebuild --all`.');
    }
  });
  requireDone(latest);
  console.log(
    `Rebuilt the views from ${plural(latest.done, 'event')} in ${((Date.now() - began) / 1000).toFixed(1)} s.`,
  );
}

export async function cancelRebuild(): Promise<void> {
  const [newest] = (await call<{ rebuilds: Followed[] }>('GET')).rebuilds;
  if (newest?.state !== 'running') return console.log('No rebuild is running.');
  const { id, state } = await call('DELETE', `/${newest.id}`);
  console.log(state === 'cancelled' ? `Cancelled rebuild ${id}.` : `Rebuild ${id} had ended already: ${state}.`);
}
