import { pathFromBytes } from './file-names.ts';
import type { SentSnapshot, TreeSnapshot } from './probe.ts';
import { runGit } from './run-git.ts';

/** What became of the files that are no longer dirty, where the server could not tell it from two snapshots. */
export type Departures = Pick<TreeSnapshot, 'discarded' | 'committed'>;

interface Earlier {
  head: string;
  at: number;
}

type Git = (...args: string[]) => Promise<string>;

const NAME_LOG = ['log', '--no-show-signature', '--no-renames', '--name-only', '--cc', '-z'];
const MOST_MOVES = 100;

const since = ({ at }: Earlier): string => `--since=${new Date(at - 1000).toISOString()}`;

/** While HEAD stays, a file that went was not committed. Nothing is said where git cannot tell. */
export async function departuresSince(
  checkout: string,
  last: SentSnapshot | undefined,
  { head, files, filesOmitted }: Pick<TreeSnapshot, 'head' | 'files' | 'filesOmitted'>,
  deadline: number,
): Promise<Departures> {
  if (!last?.snapshot.head || !head || last.snapshot.head === head || !files || filesOmitted) return {};
  const earlier = { head: last.snapshot.head, at: last.probedAt };
  const gone = new Set(last.snapshot.files?.map(({ path }) => path));
  for (const { path } of files) gone.delete(path);
  if (gone.size === 0) return {};
  const git: Git = (...args) => runGit(checkout, args, deadline, 'latin1');
  try {
    const committed = (await commitsMadeHere(git, earlier))
      .map((commit) => ({ ...commit, paths: commit.paths.filter((path) => gone.delete(path)) }))
      .filter((commit) => commit.paths.length > 0 && commit.head !== head);
    const discarded = await inNoCommit(git, [...gone], earlier);
    return { ...(committed.length > 0 && { committed }), ...(discarded.length > 0 && { discarded }) };
  } catch {
    return {};
  }
}

/** Oldest first. Only HEAD's log tells them from commits that were pulled, and it keeps them as they were before a rebase. */
async function commitsMadeHere(git: Git, earlier: Earlier): Promise<{ head: string; paths: string[] }[]> {
  const walk = ['--walk-reflogs', `--max-count=${MOST_MOVES}`, '--date=unix', '--format=%x01%H %gd %gs'];
  const moves = (await git(...NAME_LOG, ...walk, since(earlier), 'HEAD', '--'))
    .split('\x01')
    .slice(1)
    .map((entry) => {
      const [title = '', ...names] = entry.split(/\0\n?/);
      const [, head = '', second, action] = /^(\w+) \S*\{(\d+)\} (\w*)/.exec(title) ?? [];
      return { head, at: Number(second) * 1000, action, paths: names.filter(Boolean).map(pathFromBytes) };
    });
  const seen = moves.findIndex(({ head, at }) => head === earlier.head && at <= earlier.at);
  return (seen < 0 ? moves : moves.slice(0, seen))
    .flatMap(({ head, action, paths }) => (action === 'commit' ? { head, paths } : []))
    .reverse();
}

async function inNoCommit(git: Git, paths: string[], earlier: Earlier): Promise<string[]> {
  const without = async (left: string[], ...commits: string[]): Promise<string[]> => {
    if (left.length === 0) return left;
    const log = await git(...NAME_LOG, '--format=', ...commits, '--not', earlier.head, '--');
    const committed = new Set(log.split('\0').map(pathFromBytes));
    return left.filter((path) => !committed.has(path));
  };
  // The same command may have committed them on another branch.
  return without(await without(paths, 'HEAD'), '--branches', since(earlier));
}
