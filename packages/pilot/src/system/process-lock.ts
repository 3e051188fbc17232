import { linkSync, rmSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { readText, writeWhole } from './files.ts';

const heldHere = new Set<string>();

/** Takes a lock that lasts until this process releases it or dies. Gives the id of a live process that has it already. */
export function takeLock(file: string): number | undefined {
  const draft = `${file}.${process.pid}`;
  writeWhole(draft, String(process.pid));
  try {
    for (;;) {
      if (link(draft, file)) break;
      const holder = holderOf(file);
      if (holder) return holder;
      rmSync(file, { force: true });
    }
    heldHere.add(file);
    return undefined;
  } finally {
    rmSync(draft);
  }
}

/** The live process that has a lock. */
export function holderOf(file: string): number | undefined {
  const holder = Number(readText(file));
  return holder && isAlive(holder, file) ? holder : undefined;
}

/** It leaves a lock that another process has taken over meanwhile. */
export function releaseLock(file: string): void {
  if (heldHere.delete(file) && Number(readText(file)) === process.pid) rmSync(file, { force: true });
}

/** A link appears with its content in place, and only if the name is free. */
function link(draft: string, file: string): boolean {
  try {
    linkSync(draft, file);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Process ids come round again after a reboot, and in a restarted container. */
function isAlive(pid: number, file: string): boolean {
  if (pid === process.pid) return heldHere.has(file);
  try {
    return statSync(file).mtimeMs >= Date.now() - uptime() * 1000 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
