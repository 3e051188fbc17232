import type { QueueSettings } from '@muster/db';
import { destination, type Logger, pino } from 'pino';

const QUEUE_COMPLAINT_MS = 30_000;

/** JSON lines on stderr. */
export function createLog(quiet = false): Logger {
  return pino(
    { level: process.env.MUSTER_LOG_LEVEL || (quiet ? 'error' : 'info'), base: { pid: process.pid } },
    // A log that cannot be written, as on a full disk, must neither end the server nor fill its memory.
    destination({ dest: 2, maxLength: 2 ** 20 }).on('error', () => {}),
  );
}

export function queueSettings(databaseUrl: string, log: Logger): QueueSettings {
  let complainedAt = 0;
  function onError(error: NodeJS.ErrnoException): void {
    if (Date.now() - complainedAt < QUEUE_COMPLAINT_MS) return;
    complainedAt = Date.now();
    log.warn({ reason: error.message || error.code }, 'The queue is unavailable. Projection goes on without it');
  }
  return { databaseUrl, redisUrl: process.env.REDIS_URL || undefined, onError };
}
