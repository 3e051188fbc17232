import fs from 'node:fs';
import { join } from 'node:path';

export const MOST_LOG_BYTES = 10 * 2 ** 20;
const OLD_LOGS = 3;

/** Where the service sends all that `muster serve` prints, a crash included. */
export const serviceLog = (dataDir: string): string => join(dataDir, 'muster.log');

/** Moves a large log to FILE.1, and so on. It is copied and emptied, because its writers keep it open to append. */
export function rotateLog(file: string): void {
  try {
    if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) < MOST_LOG_BYTES) return;
    fs.copyFileSync(file, `${file}.0`);
    fs.truncateSync(file);
    for (let age = OLD_LOGS; age > 0; age--)
      if (fs.existsSync(`${file}.${age - 1}`)) fs.renameSync(`${file}.${age - 1}`, `${file}.${age}`);
  } catch (error) {
    console.error(`muster: ${file} could not be rotated: ${(error as Error).message}`);
  }
}
