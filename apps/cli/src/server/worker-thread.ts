import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Projecting } from '@muster/worker';

export interface WorkerSettings {
  databaseUrl: string;
  /** Where the cluster lies, if it is on this machine. */
  localFolder?: string;
  quiet?: boolean;
}

export type ToWorker = [workspaceId: number, urgent?: boolean] | 'stop';

/** Runs the worker beside the API, so that no projection or rebuild holds up a request. An error in it ends the process. */
export async function startWorkerThread(workerData: WorkerSettings): Promise<Projecting> {
  const thread = new Worker(new URL('./worker-main.js', import.meta.url), { workerData });
  const tell = (message: ToWorker): void => thread.postMessage(message);
  await once(thread, 'message');
  return {
    wake: (workspaceId, urgent) => tell([workspaceId, urgent]),
    async stop() {
      tell('stop');
      await once(thread, 'message');
      // A queue client that is still trying to reconnect would keep the thread alive.
      await thread.terminate();
    },
  };
}
