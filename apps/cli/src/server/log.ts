import { destination, type Logger, pino } from 'pino';

/** JSON lines on stderr. */
export function createLog(quiet = false): Logger {
  return pino(
    { level: process.env.MUSTER_LOG_LEVEL || (quiet ? 'error' : 'info'), base: { pid: process.pid } },
    // A log that cannot be written, as on a full disk, must neither end the server nor fill its memory.
    destination({ dest: 2, maxLength: 2 ** 20 }).on('error', () => {}),
  );
}
