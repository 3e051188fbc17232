// What the thread of `startWorkerThread` runs. It answers once when it has started, and once when it has stopped.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openDatabase } from '@muster/db';
import { startWorker } from '@muster/worker';
import { createLog } from './log.ts';
import { queueSettings } from './queue-settings.ts';
import type { ToWorker, WorkerSettings } from './worker-thread.ts';

const parent = parentPort as MessagePort;
const { databaseUrl, localFolder, quiet } = workerData as WorkerSettings;
const db = openDatabase(databaseUrl, { localFolder, poolSize: 5 });
const log = createLog(quiet);
const worker = await startWorker({ db, queues: queueSettings(databaseUrl, log), log });

parent.on('message', async (message: ToWorker) => {
  if (message !== 'stop') return worker.wake(...message);
  await worker.stop();
  await db.destroy();
  parent.postMessage('stopped');
});
parent.postMessage('started');
