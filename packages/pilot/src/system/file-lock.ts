import { mkdirSync, rmdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessMissing } from './files.ts';

/** A holder needs a few milliseconds, so one this old was killed. Lock libraries wait longer than a hook may live. */
const ABANDONED_AFTER_MS = 1000;

/** Runs a synchronous `action` while no other process runs one on `file`. */
export async function withLock<Result>(file: string, action: () => Result): Promise<Result> {
  const lock = `${file}.lock`;
  mkdirSync(dirname(lock), { recursive: true, mode: 0o700 });
  while (!acquire(lock)) await sleep(2 + Math.random() * 8);
  try {
    return action();
  } finally {
    unlessMissing(() => rmdirSync(lock));
  }
}

function acquire(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const heldSince = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - heldSince) > ABANDONED_AFTER_MS) unlessMissing(() => rmdirSync(lock));
    return false;
  }
}
