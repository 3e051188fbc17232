import { statSync } from 'node:fs';
import { join } from 'node:path';
import { gitFoldersOf } from './checkout.ts';
import { pathFromBytes } from './file-names.ts';
import { runGit } from './run-git.ts';

const NAME_LOG = ['log', '--no-show-signature', '--no-renames', '--name-only', '--cc', '-z', '--format='];

/** Those of `paths` that are in no commit made or fetched since an earlier look. None, where git cannot say. */
export async function notCommittedSince(
  checkout: string,
  paths: string[],
  earlier: { head: string; at: number },
  deadline: number,
): Promise<string[]> {
  const without = async (left: string[], ...commits: string[]): Promise<string[]> => {
    if (left.length === 0) return left;
    const log = await runGit(checkout, [...NAME_LOG, ...commits, '--not', earlier.head, '--'], deadline, 'latin1');
    const committed = new Set(log.split('\0').map(pathFromBytes));
    return left.filter((path) => !committed.has(path));
  };
  try {
    // The same command may have committed them on another branch.
    const since = `--since=${new Date(earlier.at - 1000).toISOString()}`;
    return await without(await without(paths, 'HEAD'), '--branches', since);
  } catch {
    return [];
  }
}

/** git writes one of these when it merges, picks, resets or stashes, whatever script asked it to. */
const MERGE_MARKS = ['MERGE_HEAD', 'MERGE_MSG', 'SQUASH_MSG', 'ORIG_HEAD', 'AUTO_MERGE'];

/** When git last moved a checkout's HEAD, and when it last brought files in. Starts no process. */
export function readGitTimes(checkout: string): { headMovedAt: number; mergedAt: number } {
  const own = gitFoldersOf(checkout)?.own;
  const timeOf = (name: string): number => (own && statSync(join(own, name), { throwIfNoEntry: false })?.mtimeMs) || 0;
  return { headMovedAt: timeOf('logs/HEAD'), mergedAt: Math.max(...MERGE_MARKS.map(timeOf)) };
}
