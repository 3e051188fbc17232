import { join } from 'node:path';
import { gitFoldersOf } from '../evidence/git/checkout.ts';
import { holderOf, releaseLock, takeLock } from '../system/process-lock.ts';

/** In the worktree's own git folder, so that it holds across data folders and servers. */
const lockOf = (worktree: string): string => join(gitFoldersOf(worktree)?.own ?? worktree, 'muster-pilot.pid');

/** Keeps other Pilots out of a worktree, and keeps it from being removed. Gives the process that has it already. */
export const claimWorktree = (worktree: string): number | undefined => takeLock(lockOf(worktree));

export const releaseWorktree = (worktree: string): void => releaseLock(lockOf(worktree));

export const claimantOf = (worktree: string): number | undefined => holderOf(lockOf(worktree));
