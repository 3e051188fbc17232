import { readFileSync, statSync } from 'node:fs';

/**
 * What git logged for one ref since a time, oldest first, such as `update by push`. Entries are timed in whole seconds,
 * and the file's own time vouches only for the last. With `surely`, the others of that first second are left out.
 */
export function reflogSince(file: string, since: number | undefined, { surely = false } = {}): string[] {
  try {
    if (since === undefined || statSync(file).mtimeMs < since) return [];
    const first = Math.floor(since / 1000);
    const entries = [...readFileSync(file, 'utf8').matchAll(/> (\d+) [+-]\d{4}\t(.*)$/gm)];
    return entries
      .filter(([, seconds], index) => Number(seconds) >= first + Number(surely && index < entries.length - 1))
      .map(([, , what = '']) => what);
  } catch {
    return [];
  }
}
