import { laggingWorkspaces, openReceiver, WAKE_QUEUE } from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import type { Duty, WorkerContext } from '../duty.ts';
import { repeat } from '../repeat.ts';
import { LiveProjector } from './live-projector.ts';

const SWEEP_MS = 250;
const FORGET_AFTER_MS = 5 * 60_000;

export interface Projecting extends Duty {
  wake(workspaceId: number, urgent?: boolean): void;
}

/** Wake-ups only make projection prompt. The sweep makes it certain, whatever happens to the queue. */
export async function startProjecting(context: WorkerContext): Promise<Projecting> {
  const projectors = new Map<number, LiveProjector>();
  let stopped = false;

  // Not `async`: a busy projector never catches up, and would keep a waiting promise for every append.
  function wake(workspaceId: number, urgent?: boolean): Promise<void> {
    if (stopped) return Promise.resolve();
    const projector = projectors.get(workspaceId) ?? new LiveProjector(context, workspaceId);
    projectors.set(workspaceId, projector);
    return projector.wake(urgent);
  }

  const sweep = repeat('The sweep', SWEEP_MS, context.log, async () => {
    for (const [workspaceId, { activeAt }] of projectors)
      if (Date.now() - activeAt > FORGET_AFTER_MS) projectors.delete(workspaceId);
    for (const workspaceId of await laggingWorkspaces(context.db, FOLD_VERSION)) void wake(workspaceId);
  });
  const receiver = await openReceiver<{ workspaceId: number }>(WAKE_QUEUE, context.queues, ({ workspaceId }) =>
    wake(workspaceId),
  );

  return {
    wake: (workspaceId, urgent) => void wake(workspaceId, urgent),
    async stop() {
      stopped = true;
      await Promise.all([sweep.stop(), ...[...projectors.values()].map((projector) => projector.stop())]);
      await receiver.close();
    },
  };
}
