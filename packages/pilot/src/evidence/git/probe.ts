import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { cleanProse, type DirtyFile, LIMITS, type PilotData } from '@muster/domain';
import { findCheckout, gitFoldersOf, mainCheckoutOf } from './checkout.ts';
import { describeFiles } from './dirty-files.ts';
import { HashCache } from './hash-cache.ts';
import { readStatus } from './porcelain.ts';
import { readRemotes } from './remotes.ts';
import { countUnpushed } from './unpushed.ts';

export type TreeSnapshot = PilotData<'tree.observed'>;

export interface ProbeOptions {
  /** Where hashes are kept between probes of this checkout. */
  cacheFile?: string;
  /** A time on the `Date.now()` clock; ten seconds from now by default. */
  deadline?: number;
  host?: string;
  /** Commits that were seen to be pushed. They count where the clone keeps no ref that would show it. */
  pushed?: string[];
  /** Called with how many files had to be read. */
  onHashed?: (count: number) => void;
}

const DEFAULT_ALLOWANCE_MS = 10_000;
const LONGEST_BRANCH = 256;

/** The checkout that holds `dir`, as the data of `tree.observed`. Never throws: a failure is its `error`. */
export async function probeTree(dir: string, options: ProbeOptions = {}): Promise<TreeSnapshot> {
  const deadline = options.deadline ?? Date.now() + DEFAULT_ALLOWANCE_MS;
  const path = findCheckout(dir);
  const repo = { name: basename(mainCheckoutOf(path), '.git') || path, host: options.host ?? hostname(), path };
  try {
    const reading = readStatus(path, deadline);
    const cache = new HashCache(options.cacheFile);
    const [status, remotes] = await Promise.all([reading, readRemotes(path, cache, deadline)]);
    const dirty = status.files.filter((file) => !isNestedWorktree(path, file));
    const pushed = remotes.singleBranch ? options.pushed : undefined;
    const [unpushed, files] = await Promise.all([
      countUnpushed(path, status, { remotes, cache, deadline, pushed }),
      describeFiles(path, dirty, cache, deadline),
    ]);
    cache.save();
    options.onHashed?.(cache.hashed);
    const filesOmitted = dirty.length - files.length;
    return {
      repo: { ...repo, ...remotes.repo },
      ...(status.branch && status.branch.length <= LONGEST_BRANCH && { branch: status.branch }),
      ...(status.head && { head: status.head }),
      ...(unpushed !== undefined && { unpushed }),
      files,
      ...(filesOmitted > 0 && { filesOmitted }),
    };
  } catch (error) {
    return { repo, error: cleanProse((error as Error).message, LIMITS.proseChars) };
  }
}

/** git lists a worktree inside a checkout as one untracked folder. It is a checkout of its own. */
function isNestedWorktree(checkout: string, { path, status }: DirtyFile): boolean {
  const folders = status === 'untracked' && path.endsWith('/') ? gitFoldersOf(join(checkout, path)) : undefined;
  return folders !== undefined && folders.own !== folders.common;
}

/** The last snapshot of a checkout that an agent sent. */
export interface SentSnapshot {
  snapshot: TreeSnapshot;
  probedAt: number;
  /** How many in a row have gone as differences. */
  differences: number;
}

/** One checkout, as one agent is to report it. */
export interface Look {
  snapshot: TreeSnapshot;
  /** When it was judged, on the `Date.now()` clock. */
  probedAt: number;
  /** When the agent last changed the checkout. */
  changedAt?: number;
  /** Somebody has fetched or pushed since the agent last looked. */
  remotesMoved?: boolean;
  sent: { read(): SentSnapshot | undefined; write(sent: SentSnapshot): void };
  /** What the server says of the last snapshot sent, if it answered. */
  onServer?: { snapshotId: string; held: boolean };
}

/** A look at the checkout where an agent stands, with those at its others. */
export interface Probe extends Look {
  others?: Look[];
}
