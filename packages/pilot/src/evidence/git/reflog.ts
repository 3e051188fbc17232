import { readFileSync, statSync } from 'node:fs';

/** One move of a ref. */
export interface ReflogEntry {
  from: string;
  to: string;
  /** On the `Date.now()` clock, rounded down to a second. */
  at: number;
  /** Such as `update by push`. */
  what: string;
}

/** Oldest first. A log that cannot be read has no entries. */
export function readReflog(file: string): ReflogEntry[] {
  try {
    const lines = readFileSync(file, 'utf8').matchAll(/^(\w+) (\w+) [^\t\n]*> (\d+) [+-]\d{4}\t?(.*)$/gm);
    return [...lines].map(([, from = '', to = '', seconds, what = '']) => ({
      from,
      to,
      at: Number(seconds) * 1000,
      what,
    }));
  } catch {
    return [];
  }
}

/**
 * What git logged for one ref since a time. Entries are timed in whole seconds, and the file's own time vouches only for
 * the last. With `surely`, the others of that first second are left out.
 */
export function reflogSince(file: string, since: number | undefined, { surely = false } = {}): ReflogEntry[] {
  if (since === undefined || (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < since) return [];
  const first = since - (since % 1000);
  return readReflog(file).filter(({ at }, index, all) => (surely && index < all.length - 1 ? at > first : at >= first));
}
