import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../system/fingerprint.ts';
import { gitFoldersOf } from './checkout.ts';
import type { HashCache } from './hash-cache.ts';
import { PATCH, PATCH_LOG, patchId, patchIdsIn, pathspecsOf } from './patches.ts';
import type { GitStatus } from './porcelain.ts';
import type { Remotes } from './remotes.ts';
import { runGit } from './run-git.ts';

export interface UnpushedInquiry {
  remotes: Remotes;
  cache: HashCache;
  deadline: number;
  /** Commits that were seen to be pushed where no remote-tracking branch shows it. */
  pushed?: string[];
}

/** Past this many commits, or this much time, ancestry alone decides. */
const MOST_COMPARED = 200;
const COMPARING_MS = 500;
const BLOB_LOG = ['log', '--no-show-signature', '--no-renames', '--no-abbrev', '--raw', '-z', '--format=commit %H'];

/** Commits whose changes no remote is known to have. Unknown where there is nowhere to push. */
export async function countUnpushed(
  checkout: string,
  status: GitStatus,
  { remotes, cache, deadline, pushed = [] }: UnpushedInquiry,
): Promise<number | undefined> {
  const { head, upstream, ahead } = status;
  if (!head || remotes.names.length === 0) return undefined;
  if (ahead === 0 && remotes.names.some((remote) => upstream?.startsWith(`${remote}/`))) return 0;
  try {
    const held = ['--remotes', ...(pushed.length > 0 ? pushed : tipWhenUpstreamWasSet(checkout, status, remotes))];
    const [listing, tips] = await Promise.all([
      runGit(checkout, ['rev-list', '--count', '--ignore-missing', head, '--not', ...held, '--'], deadline),
      runGit(checkout, ['rev-parse', '--remotes'], deadline),
    ]);
    const count = Number(listing);
    if (count === 0 || count > MOST_COMPARED) return count;
    const until = Math.min(deadline, Date.now() + Math.max(COMPARING_MS, (deadline - Date.now()) / 2));
    const compare = async (): Promise<string> => String(await countLacking(checkout, head, held, until));
    return Number(
      await cache.remember('unpushed', fingerprint(`${head} ${count} ${tips}`), compare).catch(() => count),
    );
  } catch {
    return undefined;
  }
}

/** A single-branch clone keeps no ref for a new branch. All that `push -u` leaves is the branch's settings. */
function tipWhenUpstreamWasSet(checkout: string, { branch, upstream }: GitStatus, remotes: Remotes): string[] {
  const folders = gitFoldersOf(checkout);
  if (!folders || !branch || upstream || !remotes.singleBranch || !remotes.published.includes(branch)) return [];
  const setAt = statSync(join(folders.common, 'config')).mtime.toISOString();
  return [`${branch}@{${setAt.slice(0, 19).replace('T', ' ')} +0000}`];
}

/** Each commit's id, and the blob that it gives each of its files. */
function blobsIn(log: string): { commit: string; blobs: Map<string, string> }[] {
  const commits: ReturnType<typeof blobsIn> = [];
  for (const [, commit, blob = '', path = ''] of log.matchAll(/commit (\w+)\0|:\d+ \d+ \w+ (\w+) \w+\0([^\0]*)\0/g)) {
    if (commit) commits.push({ commit, blobs: new Map() });
    else commits.at(-1)?.blobs.set(path, blob);
  }
  return commits;
}

/** Leaves out the commits that reached a remote as others: squashed, rebased or picked. */
async function countLacking(checkout: string, head: string, held: string[], deadline: number): Promise<number> {
  const git = (...args: string[]): Promise<string> => runGit(checkout, args, deadline);
  const local = ['--topo-order', '--reverse', '--ignore-missing', head, '--not', ...held, '--'];
  const commits = blobsIn(await git(...BLOB_LOG, ...local));
  const paths = pathspecsOf([...new Set(commits.flatMap(({ blobs }) => [...blobs.keys()]))]);
  const remote = [`--max-count=${MOST_COMPARED}`, '--full-history', '--remotes', '--not', head, '--', ...paths];
  const remoteBlobs = paths.length === 0 ? [] : blobsIn(await git(...BLOB_LOG, ...remote));
  if (remoteBlobs.length === 0) return commits.length;

  // A squash gives each file the content that it had after the last commit that it took.
  const onRemote = new Set(remoteBlobs.flatMap(({ blobs }) => [...blobs].map(String)));
  const contents = new Map<string, string>();
  let squashed = 0;
  for (const [index, { blobs }] of commits.entries()) {
    for (const [path, blob] of blobs) contents.set(path, blob);
    if (blobs.size > 0 && [...contents].every((content) => onRemote.has(String(content)))) squashed = index + 1;
  }
  const rest = commits.slice(squashed);
  const changing = rest.flatMap(({ commit, blobs }) => (blobs.size > 0 ? commit : []));
  if (changing.length === 0) return rest.length;

  // Where the remote changed the same files meanwhile, only the patches still agree.
  const [theirs, each, whole] = await Promise.all([
    git(...PATCH_LOG, '--full-diff', ...remote),
    git(...PATCH_LOG, '--no-walk=unsorted', ...changing, '--'),
    git('diff', ...PATCH, `${rest[0]?.commit}^`, head, '--').catch(() => ''),
  ]);
  const patches = new Set(patchIdsIn(theirs));
  if (whole && patches.has(patchId(whole))) return 0;
  return rest.length - patchIdsIn(each).filter((id) => patches.delete(id)).length;
}
