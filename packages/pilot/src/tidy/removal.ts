import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { parseStatus, STATUS_ARGS } from '../evidence/git/porcelain.ts';
import { readGitFolders } from '../evidence/git/refs.ts';
import { runGit } from '../evidence/git/run-git.ts';
import { Landings } from '../evidence/landing/landing.ts';
import { claimantOf } from '../state/worktree-claims.ts';
import { namesIn, readText } from '../system/files.ts';
import { firstIrreplaceable } from './ignored-files.ts';

export interface Verdict {
  removable: boolean;
  /** A sentence. */
  reason: string;
}

/** What git cannot tell. */
export interface Circumstances {
  /** The name of an agent whose conversation is open in the worktree. */
  occupant?: string;
  /** Commits that the forge says were merged into the trunk, which this clone may not have fetched. */
  merged?: string[];
}

interface Worktree extends Circumstances {
  path: string;
  /** Holds this worktree's HEAD. */
  gitFolder: string;
  /** The repository's first worktree, and the others beside it. */
  main: string;
  others: string[];
  status: ReturnType<typeof parseStatus>;
  ignored: string[];
  landings: Landings;
  git(...args: string[]): Promise<string>;
}

/** Gives a reason to keep the worktree, if it finds one. */
type Doubt = (worktree: Worktree) => Promise<string | undefined> | string | undefined;

const ALLOWANCE_MS = 60_000;
const UNDER_WAY = {
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase',
  MERGE_HEAD: 'A merge',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
  sequencer: 'A cherry-pick or revert',
  BISECT_LOG: 'A bisection',
  'index.lock': 'A git command',
};

const isWithin = (path: string, folder: string): boolean => (path + sep).startsWith(folder + sep);

const occupied: Doubt = ({ occupant }) => occupant && `A conversation of ${occupant} is open in it.`;

const claimed: Doubt = ({ path }) => (claimantOf(path) ? 'A Pilot is running a goal in it.' : undefined);

const locked: Doubt = ({ gitFolder }) => {
  const reason = readText(join(gitFolder, 'locked'))?.trim();
  return reason === undefined ? undefined : `It is locked${reason && ` (${reason})`}.`;
};

const busy: Doubt = ({ gitFolder }) => {
  const what = Object.entries(UNDER_WAY).find(([file]) => existsSync(join(gitFolder, file)))?.[1];
  return what && `${what} is under way in it.`;
};

const nesting: Doubt = ({ path, others }) => {
  const inner = others.find((other) => isWithin(other, path));
  return inner && `The worktree ${inner} is inside it.`;
};

const dirty: Doubt = ({ status: { files } }) =>
  files[0] && `${files[0].path}${files.length > 1 ? ` and ${files.length - 1} more are` : ' is'} not committed.`;

/** git's status shows neither a submodule's own branches, nor edits to a file that it was told to pass over. */
const hidden: Doubt = async ({ path, git }) => {
  for (const entry of (await git('ls-files', '--stage', '-v', '-z')).split('\0')) {
    const file = entry.slice(entry.indexOf('\t') + 1);
    if (entry.startsWith('160000', 2)) return `${file} is a submodule, which may hold work of its own.`;
    if (/^[a-zS]/.test(entry) && existsSync(join(path, file))) return `git was told to overlook changes to ${file}.`;
  }
  return undefined;
};

const unlanded: Doubt = async ({ status: { head, branch }, landings, merged = [] }) => {
  if (!head) return 'It has no commit yet.';
  if (merged.includes(head) || (await landings.hasLanded(head))) return undefined;
  if (landings.trunks.length === 0) return 'No trunk is known, so nothing shows that its work has landed.';
  return `The work on ${branch ?? 'its detached HEAD'} has not landed, as of the last fetch.`;
};

/** The worktree's own reflog is all that leads to these, and it goes with the worktree. */
const stranded: Doubt = async ({ gitFolder, git, landings }) => {
  if (await git('for-each-ref', 'refs/worktree')) return 'It has refs of its own, under refs/worktree.';
  const log = readText(join(gitFolder, 'logs', 'HEAD')) ?? '';
  for (const [, left = ''] of log.matchAll(/^(\w+) .*\tcheckout: moving from [\da-f]{40,64} to /gm)) {
    const held = (await landings.branchesHolding(left)).length > 0;
    if (!held && !(await landings.hasLanded(left))) return `Commit ${left.slice(0, 10)} was left on no branch.`;
  }
  return undefined;
};

/** All worktrees share one list of stashes, each of which names its branch, unless `git stash store` made it. */
const stashed: Doubt = async ({ git, gitFolder, status: { branch, head } }) => {
  const log = readText(join(gitFolder, 'logs', 'HEAD')) ?? '';
  const former = [...log.matchAll(/\tcheckout: moving from (\S+) to /g)].map(([, name]) => name);
  for (const line of (await git('stash', 'list', '--format=%gd%x09%P%x09%gs')).split('\n')) {
    const [name, parents = '', subject = ''] = line.split('\t');
    const madeOn = /^(?:WIP on|On) ([^\s:]+):/.exec(subject)?.[1];
    const ours = madeOn ? madeOn === branch || former.includes(madeOn) : parents.split(' ')[0] === head;
    if (ours) return `The stash ${name} may hold work of its own.`;
  }
  return undefined;
};

const irreplaceable: Doubt = ({ path, main, ignored }) => {
  const file = firstIrreplaceable(path, main, ignored);
  return file && `${file} is ignored by git, and the main checkout has no copy of it.`;
};

/** A shell, a server or an agent with no hooks. Only Linux tells where other processes stand. */
const stoodIn: Doubt = ({ path }) => {
  if (isWithin(process.cwd(), path)) return 'This command was started in it.';
  const pid = namesIn('/proc').find((name) => /^\d+$/.test(name) && isWithin(folderOfProcess(name), path));
  return pid && `Process ${pid} is running in it.`;
};

function folderOfProcess(pid: string): string {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return '';
  }
}

const DOUBTS = [
  occupied,
  claimed,
  locked,
  busy,
  nesting,
  dirty,
  unlanded,
  hidden,
  stranded,
  stashed,
  irreplaceable,
  stoodIn,
];

const keep = (reason: string): Verdict => ({ removable: false, reason });

/** Whether a checkout can be deleted with nothing lost. Doubt means no, and so does any failure. Never throws. */
export async function judgeRemoval(folder: string, circumstances: Circumstances = {}): Promise<Verdict> {
  try {
    if (!existsSync(folder)) return keep('It is gone.');
    if (!existsSync(join(folder, '.git'))) return keep('It is not a git checkout.');
    const worktree = await readWorktree(realpathSync.native(folder), circumstances);
    if (!worktree) return keep('It is not a linked worktree.');
    for (const doubt of DOUBTS) {
      const reason = await doubt(worktree);
      if (reason) return keep(reason);
    }
    return { removable: true, reason: 'It is clean, and holds no work that has not landed.' };
  } catch (error) {
    return keep(`It could not be read: ${(error as Error).message}`);
  }
}

async function readWorktree(path: string, circumstances: Circumstances): Promise<Worktree | undefined> {
  const deadline = Date.now() + ALLOWANCE_MS;
  const git = (...args: string[]): Promise<string> => runGit(path, args, deadline);
  const { own, common } = await readGitFolders(path, deadline);
  if (own === common) return undefined;
  const listed = [...(await git('worktree', 'list', '--porcelain')).matchAll(/^worktree (.*)$/gm)];
  const [main = '', ...linked] = listed.map(([, folder = '']) => folder);
  if (!linked.includes(path)) throw new Error('git lists no worktree here. It may be a copy, or have been moved.');
  const output = await git(...STATUS_ARGS, '--ignored=matching', '--ignore-submodules=none');
  return {
    ...{ ...circumstances, path, main, git, gitFolder: own },
    others: linked.filter((other) => other !== path),
    status: parseStatus(output),
    ignored: output
      .split('\0')
      .flatMap((record) => (record.startsWith('! ') ? record.slice(2).replace(/\/$/, '') : [])),
    landings: await Landings.of(path, deadline),
  };
}

/** Judges a worktree and, if it may go, has git remove it, never by force. Its branch stays. */
export async function removeWorktree(
  folder: string,
  circumstances?: Circumstances,
): Promise<Verdict & { removed: boolean }> {
  const verdict = await judgeRemoval(folder, circumstances);
  if (!verdict.removable) return { ...verdict, removed: false };
  try {
    const deadline = Date.now() + 10 * ALLOWANCE_MS;
    await runGit(
      (await readGitFolders(folder, deadline)).common,
      ['worktree', 'remove', '--', realpathSync.native(folder)],
      deadline,
    );
    return { ...verdict, removed: true };
  } catch (error) {
    return { ...keep(`git would not remove it: ${(error as Error).message}`), removed: false };
  }
}
