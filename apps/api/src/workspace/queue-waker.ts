import { setTimeout as sleep } from 'node:timers/promises';
import { openSender, type QueueSettings, WAKE_QUEUE } from '@muster/db';

const GAP_MS = { least: 10, most: 250 };

export interface Waker {
  wake(workspaceId: number): void;
  close(): Promise<void>;
}

/** Wakes a worker in another process: one job in flight a workspace, and no request waits for it. */
export async function openQueueWaker(queues: QueueSettings): Promise<Waker> {
  const sender = await openSender<{ workspaceId: number }>(WAKE_QUEUE, queues);
  const wantedAgain = new Map<number, boolean>();

  async function send(workspaceId: number): Promise<void> {
    const deduplication = { id: `workspace-${workspaceId}`, keepLastIfActive: true };
    let gap = GAP_MS.least;
    let lastJob: unknown;
    do {
      wantedAgain.set(workspaceId, false);
      const job = await sender.add({ workspaceId }, { deduplication }).catch(queues.onError);
      // While the last job is still there, no worker is free, and asking again as often only costs the writers.
      gap = job === lastJob ? Math.min(GAP_MS.most, gap * 2) : GAP_MS.least;
      lastJob = job;
      await sleep(gap);
    } while (wantedAgain.get(workspaceId));
    wantedAgain.delete(workspaceId);
  }

  return {
    wake(workspaceId) {
      if (wantedAgain.has(workspaceId)) wantedAgain.set(workspaceId, true);
      else void send(workspaceId);
    },
    close: sender.close,
  };
}
