import { setTimeout as sleep } from 'node:timers/promises';
import { openSender, type QueueSettings, WAKE_QUEUE } from '@muster/db';

const LEAST_GAP_MS = 10;

export interface Waker {
  wake(workspaceId: number): void;
  close(): Promise<void>;
}

/** Wakes a worker in another process: one job in flight a workspace, and no request waits for it. */
export async function openQueueWaker(queues: QueueSettings): Promise<Waker> {
  const sender = await openSender<{ workspaceId: number }>(WAKE_QUEUE, queues);
  const wantedAgain = new Map<number, boolean>();

  async function send(workspaceId: number): Promise<void> {
    do {
      wantedAgain.set(workspaceId, false);
      await sender
        .add({ workspaceId }, { deduplication: { id: `workspace-${workspaceId}`, keepLastIfActive: true } })
        .catch(queues.onError);
      await sleep(LEAST_GAP_MS);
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
