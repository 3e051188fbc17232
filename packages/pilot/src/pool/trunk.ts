import { readRefs, remoteNamesIn } from '../evidence/git/refs.ts';
import { REPOSITORY_OVERRIDES } from '../evidence/git/run-git.ts';
import { runInGroup } from '../system/process-group.ts';

const NETWORK_MS = 60_000;
export const READ_MS = 30_000;

export interface Trunk {
  ref: string;
  /** Why it may be behind its remote. */
  stale?: string;
}

/** A git that changes something. It has no terminal to ask for a password on, and a stop lets it clear up. */
export async function changeWithGit(cwd: string, args: string[], signal: AbortSignal): Promise<string> {
  let output = '';
  const env = { ...REPOSITORY_OVERRIDES, GIT_TERMINAL_PROMPT: '0' };
  const onStdout = (text: string): void => {
    output += text;
  };
  const { code, account } = await runInGroup(['git', ...args], { cwd, env, input: '', signal, onStdout });
  if (code !== 0) throw new Error(account);
  return output;
}

/** The remote is asked which branch is its trunk, because a clone does not learn of a renaming. */
export async function fetchTrunk(checkout: string, stopping: AbortSignal): Promise<Trunk> {
  const { config, refs, trunks } = await readRefs(checkout, Date.now() + READ_MS);
  const remotes = remoteNamesIn(config);
  const remote = ['upstream', 'origin'].find((name) => remotes.includes(name)) ?? remotes[0];
  const known = [...(remote ? [`refs/remotes/${remote}/`] : []), 'refs/heads/']
    .flatMap((prefix) => [trunks.get(remote ?? '') ?? [], 'main', 'master'].flat().map((name) => ({ prefix, name })))
    .find(({ prefix, name }) => refs.has(prefix + name));
  const lastKnown = known ? known.prefix + known.name : 'HEAD';
  if (!remote) return { ref: lastKnown };
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(NETWORK_MS)]);
  try {
    const listing = await changeWithGit(checkout, ['ls-remote', '--symref', '--', remote, 'HEAD'], signal);
    const name = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listing)?.[1] ?? known?.name ?? 'main';
    const ref = `refs/remotes/${remote}/${name}`;
    await changeWithGit(checkout, ['fetch', '--quiet', '--', remote, `+refs/heads/${name}:${ref}`], signal);
    return { ref };
  } catch (error) {
    stopping.throwIfAborted();
    const cause = signal.aborted ? `It took over ${NETWORK_MS / 1000} seconds.` : (error as Error).message;
    return { ref: lastKnown, stale: `${remote} could not be fetched, so that may be out of date. ${cause}` };
  }
}
