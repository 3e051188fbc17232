import type { QueueSettings } from '@muster/db';
import type { Logger } from 'pino';

const COMPLAINT_MS = 30_000;

/** Where the queues are, and a warning that an outage of theirs does not repeat for every job. */
export function queueSettings(databaseUrl: string, log: Logger): QueueSettings {
  let complainedAt = 0;
  function onError(error: NodeJS.ErrnoException): void {
    if (Date.now() - complainedAt < COMPLAINT_MS) return;
    complainedAt = Date.now();
    log.warn({ reason: error.message || error.code }, 'The queue is unavailable. Projection goes on without it');
  }
  return { databaseUrl, redisUrl: process.env.REDIS_URL || undefined, onError };
}
