import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../system/files.ts';
import { type ReflogEntry, readReflog, reflogSince } from './reflog.ts';

// What git's own files show of pushes. Nothing here starts git.

/** A push through a named remote, as the reflog of its remote-tracking ref has it. */
export interface LoggedPush extends ReflogEntry {
  /** The git folder that all worktrees of the repository share. */
  common: string;
  /** Such as `origin/topic`. */
  tracking: string;
}

/** A file's time lags the clock by up to this. */
const CLOCK_TICK_MS = 10;

const modifiedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

/** The pushes from any worktree of a repository since a time, oldest first. */
export function pushesSince(common: string, since: number): LoggedPush[] {
  const within = (folder: string): LoggedPush[] => {
    // Git moves a ref by renaming a file, so thousands of logs are passed over on one look at their refs' folder.
    const moved = (modifiedAt(join(common, 'refs/remotes', folder)) ?? since) >= since;
    return readdirSync(join(common, 'logs/refs/remotes', folder), { withFileTypes: true }).flatMap((entry) => {
      const tracking = folder ? `${folder}/${entry.name}` : entry.name;
      if (entry.isDirectory()) return within(tracking);
      // Git repeats the entry in the log of a symbolic ref.
      if (!moved || entry.name === 'HEAD') return [];
      return reflogSince(join(common, 'logs/refs/remotes', tracking), since, { surely: true })
        .filter(({ what }) => what === 'update by push')
        .map((logged) => ({ ...logged, common, tracking }));
    });
  };
  try {
    return within('').sort((a, b) => a.at - b.at);
  } catch {
    return [];
  }
}

/** Whether the log shows a remote-tracking ref at this commit, and unmoved since a time. */
export function stoodSince(common: string, tracking: string, commit: string, since: number): boolean {
  const file = join(common, 'logs/refs/remotes', tracking);
  return (modifiedAt(file) ?? since) < since - CLOCK_TICK_MS && readReflog(file).at(-1)?.to === commit;
}

/** The commits at which a worktree's HEAD has stood since a time, the present one last. */
export function headsSince(own: string, since: number): string[] {
  const entries = readReflog(join(own, 'logs/HEAD'));
  const before = entries.findLastIndex(({ at }) => at < since - 1000);
  return entries.slice(Math.max(0, before)).map(({ to }) => to);
}

/** The git folder of each worktree of a repository. */
export const worktreesOf = (common: string): string[] => [
  common,
  ...namesIn(join(common, 'worktrees')).map((name) => join(common, 'worktrees', name)),
];
