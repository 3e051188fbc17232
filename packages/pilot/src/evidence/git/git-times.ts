import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../system/attempt.ts';
import { namesIn } from '../../system/files.ts';
import { gitFoldersOf } from './checkout.ts';

/** git writes one of these when it merges, picks, resets or stashes, whatever script asked it to. */
const MERGE_MARKS = ['MERGE_HEAD', 'MERGE_MSG', 'SQUASH_MSG', 'ORIG_HEAD', 'AUTO_MERGE'];

// Nothing here starts a process.

const timeOf = (folder: string, name: string): number =>
  attempt(() => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs) ?? 0;

/** When git last moved a checkout's HEAD, and when it last brought files in. */
export function readGitTimes(checkout: string): { headMovedAt: number; mergedAt: number } {
  const own = gitFoldersOf(checkout)?.own;
  if (!own) return { headMovedAt: 0, mergedAt: 0 };
  return { headMovedAt: timeOf(own, 'logs/HEAD'), mergedAt: Math.max(...MERGE_MARKS.map((name) => timeOf(own, name))) };
}

/** It changes whenever a fetch or a push moves a remote's trunk, or its copy of `branch`. */
export function remotesMovedAt(checkout: string, branch = ''): number {
  const common = gitFoldersOf(checkout)?.common;
  if (!common) return 0;
  const remotes = timeOf(common, 'refs/remotes') ? namesIn(join(common, 'refs/remotes')) : [];
  const refs = remotes.flatMap((remote) => [`refs/remotes/${remote}`, `refs/remotes/${remote}/${branch}`]);
  return Math.max(...['packed-refs', 'reftable/tables.list', ...refs].map((name) => timeOf(common, name)));
}
