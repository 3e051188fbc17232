import { hostname } from 'node:os';
import { basename } from 'node:path';
import { cleanProse, LIMITS, type PilotData } from '@muster/domain';
import { findCheckout } from './checkout.ts';
import { describeFiles } from './dirty-files.ts';
import { HashCache } from './hash-cache.ts';
import { type GitStatus, parseStatus, STATUS_ARGS } from './porcelain.ts';
import { readRemotes } from './remotes.ts';
import { runGit } from './run-git.ts';

export type TreeSnapshot = PilotData<'tree.observed'>;

export interface ProbeOptions {
  /** Where hashes are kept between probes of this checkout. */
  cacheFile?: string;
  /** A time on the `Date.now()` clock; ten seconds from now by default. */
  deadline?: number;
  /** Called with how many files had to be read. */
  onHashed?: (count: number) => void;
}

const DEFAULT_ALLOWANCE_MS = 10_000;
const LONGEST_BRANCH = 256;

/** The checkout that holds `dir`, as the data of `tree.observed`. Never throws: a failure is its `error`. */
export async function probeTree(dir: string, options: ProbeOptions = {}): Promise<TreeSnapshot> {
  const deadline = options.deadline ?? Date.now() + DEFAULT_ALLOWANCE_MS;
  const path = findCheckout(dir);
  const repo = { name: basename(path) || path, host: hostname(), path };
  try {
    const reading = runGit(path, STATUS_ARGS, deadline);
    const cache = new HashCache(options.cacheFile);
    const [output, remotes] = await Promise.all([reading, readRemotes(path, cache, deadline)]);
    const status = parseStatus(output);
    const unpushed = await countUnpushed(path, status, remotes.names, deadline);
    const files = await describeFiles(path, status.files, cache, deadline);
    cache.save();
    options.onHashed?.(cache.hashed);
    const filesOmitted = status.files.length - files.length;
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

/** Commits that no remote is known to have. Unknown where there is nowhere to push. */
async function countUnpushed(
  checkout: string,
  { head, upstream, ahead }: GitStatus,
  remotes: string[],
  deadline: number,
): Promise<number | undefined> {
  if (!head || remotes.length === 0) return undefined;
  if (ahead === 0 && remotes.some((remote) => upstream?.startsWith(`${remote}/`))) return 0;
  return runGit(checkout, ['rev-list', '--count', head, '--not', '--remotes'], deadline).then(Number, () => undefined);
}

/** A snapshot, and the time on the `Date.now()` clock at which git was asked for it. */
export interface Probe {
  snapshot: TreeSnapshot;
  probedAt: number;
}

export async function takeProbe(dir: string, options: ProbeOptions): Promise<Probe> {
  const probedAt = Date.now();
  return { probedAt, snapshot: await probeTree(dir, options) };
}
