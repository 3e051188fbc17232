import {
  openReceiver,
  outdatedWorkspaces,
  REBUILD_QUEUE,
  type Rebuild,
  removeRetiredRows,
  retiredGenerations,
  startRebuild,
  unattendedRebuilds,
} from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import type { Duty, WorkerContext } from '../duty.ts';
import { repeat } from '../repeat.ts';
import { advanceRebuild } from './advance-rebuild.ts';

const SWEEP_MS = 1000;
/** Each holds two connections at times, and the live projector needs its share of the pool. */
const MOST_AT_ONCE = 2;

/** Runs rebuilds and clears up after them. A job only makes the start prompt; the sweep makes it certain. */
export async function startRebuilding({ db, queues, log }: WorkerContext): Promise<Duty> {
  const stopping = new AbortController();
  const inHand = new Map<string, Promise<void>>();
  let lastComplaint = '';

  async function work(rebuild: Rebuild): Promise<void> {
    const about = { workspaceId: rebuild.workspaceId, rebuildId: rebuild.id };
    try {
      if (!(await advanceRebuild(db, rebuild, stopping.signal))) return;
      log.info(about, 'A rebuild is done, and its rows are live');
      // Another may be waiting for its place. Where that look fails, the sweep makes it again.
      inHand.delete(rebuild.id);
      await takeUp().catch(() => {});
    } catch (error) {
      const reason = (error as Error).message;
      if (rebuild.id + reason !== lastComplaint) log.warn({ ...about, reason }, 'A rebuild stopped');
      lastComplaint = rebuild.id + reason;
    }
  }

  async function takeUp(): Promise<void> {
    for (const rebuild of await unattendedRebuilds(db, FOLD_VERSION)) {
      if (stopping.signal.aborted || inHand.size >= MOST_AT_ONCE || inHand.has(rebuild.id)) continue;
      inHand.set(
        rebuild.id,
        work(rebuild).finally(() => inHand.delete(rebuild.id)),
      );
    }
  }

  const sweep = repeat('The sweep for rebuilds', SWEEP_MS, log, async () => {
    for (const workspaceId of await outdatedWorkspaces(db, FOLD_VERSION)) {
      const { id } = await startRebuild(db, workspaceId);
      log.info({ workspaceId, rebuildId: id }, 'The views are of an older release, so they are being rebuilt');
    }
    await takeUp();
  });
  const removal = repeat('The removal of old rows', SWEEP_MS, log, async (stopped) => {
    for (const scope of await retiredGenerations(db)) while (!stopped.aborted && (await removeRetiredRows(db, scope)));
  });
  const receiver = await openReceiver(REBUILD_QUEUE, queues, takeUp, 1);

  return {
    async stop() {
      stopping.abort();
      await Promise.all([sweep.stop(), removal.stop(), receiver.close(), ...inHand.values()]);
    },
  };
}
