import { readFileSync, statSync } from 'node:fs';

/** What git logged for one ref since a time, oldest first, such as `update by push`. */
export function reflogSince(file: string, since: number | undefined): string[] {
  try {
    // Entries are timed in whole seconds, so the file's own time settles the first one.
    if (since === undefined || statSync(file).mtimeMs < since) return [];
    const entries = readFileSync(file, 'utf8').matchAll(/> (\d+) [+-]\d{4}\t(.*)$/gm);
    return [...entries]
      .filter(([, seconds]) => Number(seconds) >= Math.floor(since / 1000))
      .map(([, , what = '']) => what);
  } catch {
    return [];
  }
}
