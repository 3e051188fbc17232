import { rmdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, writeWhole } from '../system/files.ts';

const DAY_MS = 86_400_000;
const KEPT_FOR_MS = 90 * DAY_MS;

function removeOldFiles(folder: string): void {
  for (const name of namesIn(folder)) {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    const isOld = stats !== undefined && Date.now() - stats.mtimeMs > KEPT_FOR_MS;
    if (stats?.isDirectory()) {
      removeOldFiles(path);
      if (isOld && namesIn(path).length === 0) rmdirSync(path);
    } else if (isOld) rmSync(path, { force: true });
  }
}

/** Once a day, drops the records that nobody has written for 90 days. A failure costs only their room. */
export function forgetOldCheckouts(dataDir: string): void {
  const folder = join(dataDir, 'checkouts');
  const mark = join(folder, 'pruned');
  try {
    const prunedAt = statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - prunedAt) < DAY_MS) return;
    writeWhole(mark, '');
    removeOldFiles(folder);
  } catch {}
}
