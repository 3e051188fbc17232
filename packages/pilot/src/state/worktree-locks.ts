import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitFoldersOf } from '../evidence/git/checkout.ts';
import { holderOf, releaseLock, takeLock } from '../system/process-lock.ts';

/** In the worktree's own git folder, so that they hold across data folders and servers. */
const inGitFolder = (worktree: string, name: string): string => join(gitFoldersOf(worktree)?.own ?? worktree, name);
const lockOf = (worktree: string): string => inGitFolder(worktree, 'muster-pilot.pid');
const homeLockOf = (checkout: string): string => inGitFolder(checkout, 'muster-home.pid');

/** Keeps other Pilots out of a worktree, and keeps it from being removed. Gives the process that has it already. */
export const lockWorktree = (worktree: string): number | undefined =>
  holderOf(homeLockOf(worktree)) ?? takeLock(lockOf(worktree));

export const releaseWorktree = (worktree: string): void => releaseLock(lockOf(worktree));

export const lockerOf = (worktree: string): number | undefined => holderOf(lockOf(worktree));

/** Ends the lock of a process that will not give it up. */
export const breakLock = (worktree: string): void => rmSync(lockOf(worktree), { force: true });

/** Keeps heirs out of a Pilot's own checkout for one run, and gives what ends that. Pilots that were started there share it. */
export function occupyHome(checkout: string): () => void {
  const lock = homeLockOf(checkout);
  try {
    if (gitFoldersOf(checkout)) takeLock(lock);
  } catch {
    // No heir can lock a read-only checkout either.
  }
  return () => releaseLock(lock);
}
