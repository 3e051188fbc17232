import { statfsSync } from 'node:fs';
import { DatabaseUnavailable, DISK_FULL } from './unavailable.ts';

/** Less than this cannot hold another segment of the write-ahead log. */
const LEAST_FREE_BYTES = 16 * 2 ** 20;
const SAME_OUTAGE_MS = 10_000;

export function freeBytes(folder: string): number {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

function isFull(folder: string): boolean {
  try {
    return freeBytes(folder) < LEAST_FREE_BYTES;
  } catch {
    return false;
  }
}

/** A Postgres that cannot write its log says so once and stops. The errors that follow have the same cause. */
export class DiskWatch {
  private stoppedAt = -Infinity;

  constructor(private readonly localFolder?: string) {}

  explain(error: unknown): unknown {
    if (!(error instanceof DatabaseUnavailable)) return error;
    const now = performance.now();
    if (error.diagnosis) {
      if (error.diagnosis === DISK_FULL && (error.cause as { severity?: string }).severity !== 'ERROR')
        this.stoppedAt = now;
      return error;
    }
    if (now - this.stoppedAt < SAME_OUTAGE_MS) this.stoppedAt = now;
    else if (!this.localFolder || !isFull(this.localFolder)) return error;
    return new DatabaseUnavailable(DISK_FULL, { cause: error });
  }
}
