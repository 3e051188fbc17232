import type { Database, QueueSettings } from '@muster/db';
import type { Logger } from 'pino';
import type { Access } from './access/access.ts';
import type { OwnPrices } from './prices.ts';
import type { Workspaces } from './workspace/workspaces.ts';

export interface ApiSettings {
  db: Database;
  queues: QueueSettings;
  log: Logger;
  /** The most bytes that any tool result may take. */
  resultCeiling: number;
  prices?: OwnPrices;
  /** A server on loopback refuses other Host and Origin names, so that a web page cannot reach it. */
  loopbackOnly: boolean;
  /** Where the board's built page is, if not beside the bundled server. */
  boardFolder?: string;
  /** For a worker in the same process; without it, wake-ups go through the queue. */
  wakeWorker?(workspaceId: number, urgent?: boolean): void;
}

export interface ApiContext extends ApiSettings {
  access: Access;
  workspaces: Workspaces;
  /** Aborts when the server begins to stop, which ends every wait. */
  closing: AbortSignal;
}
