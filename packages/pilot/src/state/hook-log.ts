import { join } from 'node:path';
import { cleanProse } from '@muster/domain';
import { appendToLog } from '../system/files.ts';

export const hookLogFile = (dir: string): string => join(dir, 'hooks.log');

/** Never throws: where the data folder cannot be written, stderr is all that is left. */
export function logTrouble(dir: string, trouble: string): void {
  const line = `${new Date().toISOString()} ${cleanProse(trouble, 2000).replace(/\p{Cc}+/gu, ' ')}`;
  try {
    appendToLog(hookLogFile(dir), line);
  } catch {
    console.error(`muster hook: ${line}`);
  }
}
