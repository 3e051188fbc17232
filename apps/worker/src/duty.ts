import type { Database, QueueSettings } from '@muster/db';
import type { Logger } from 'pino';

export interface WorkerContext {
  db: Database;
  queues: QueueSettings;
  log: Logger;
}

/** One of a worker's jobs. It runs from its start until `stop`, which waits for the step in hand. */
export interface Duty {
  stop(): Promise<void>;
}
