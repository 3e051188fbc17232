import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseStatus, STATUS_ARGS } from '../evidence/git/porcelain.ts';
import { readGitFolders } from '../evidence/git/refs.ts';
import { lines, runGit } from '../evidence/git/run-git.ts';
import { registeredWorktrees } from '../evidence/git/worktrees.ts';
import { Landings } from '../evidence/landing/landing.ts';
import { lockerOf } from '../state/worktree-locks.ts';
import { isWithin, readText } from '../system/files.ts';
import { processIn } from '../system/process-folders.ts';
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
  /** Where its HEAD has been, newest first. This record goes with the worktree. */
  reflog: { commit: string; subject: string }[];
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

const occupied: Doubt = ({ occupant }) => occupant && `A conversation of ${occupant} is open in it.`;

/** Beside a bare repository, the checkout that its owner lives in is a linked worktree like any other. */
const home: Doubt = ({ status: { branch }, landings }) =>
  branch && landings.isTrunk(branch) ? `It is the checkout of the trunk, ${branch}.` : undefined;

const inUseByPilot: Doubt = ({ path }) => (lockerOf(path) ? 'A Pilot is running a goal in it.' : undefined);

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

/** git's status shows no submodule's branches, no repository in a tracked folder, and no file that it was told to pass over. */
const hidden: Doubt = async ({ path, gitFolder, git }) => {
  const folders = new Set<string>();
  for (const entry of (await git('ls-files', '--stage', '-v', '-z')).split('\0')) {
    const file = entry.slice(entry.indexOf('\t') + 1);
    if (entry.startsWith('160000', 2)) return `${file} is a submodule, which may hold work of its own.`;
    if (/^[a-zS]/.test(entry) && existsSync(join(path, file))) return `git was told to overlook changes to ${file}.`;
    for (let folder = dirname(file); folder !== '.'; folder = dirname(folder)) folders.add(folder);
  }
  if (existsSync(join(gitFolder, 'modules'))) return 'It has had a submodule, which may hold work of its own.';
  const inner = [...folders].find((folder) => existsSync(join(path, folder, '.git')));
  return inner && `${inner} holds a repository of its own.`;
};

const unlanded: Doubt = async ({ status: { head, branch }, landings, merged = [] }) => {
  if (!head) return 'It has no commit yet.';
  if (merged.includes(head) || (await landings.hasLanded(head))) return undefined;
  if (landings.trunks.length === 0) return 'No trunk is known, so nothing shows that its work has landed.';
  return `The work on ${branch ?? 'its detached HEAD'} has not landed, as of the last fetch.`;
};

/** Each branch or detached commit that HEAD has left, with the commit at which it last did. */
function departures({ reflog }: Worktree): Map<string, string> {
  const left = new Map<string, string>();
  for (const [index, { subject }] of reflog.entries()) {
    const from = /^checkout: moving from (\S+) to /.exec(subject)?.[1];
    const commit = reflog[index + 1]?.commit;
    if (from && commit && !left.has(from)) left.set(from, commit);
  }
  return left;
}

/** Only the worktree's reflog leads to a commit that was left on a detached HEAD, or on a branch since deleted. */
const stranded: Doubt = async (worktree) => {
  const { git, landings, merged = [] } = worktree;
  if (await git('for-each-ref', 'refs/worktree')) return 'It has refs of its own, under refs/worktree.';
  const branches = lines(await git('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'));
  for (const [from, commit] of departures(worktree)) {
    if (branches.includes(from) || merged.includes(commit)) continue;
    const held = (await landings.branchesHolding(commit)).length > 0;
    if (!held && !(await landings.hasLanded(commit))) return `Commit ${commit.slice(0, 10)} was left on no branch.`;
  }
  return undefined;
};

/** All worktrees share one list of stashes. Each names its branch, unless HEAD was detached or `git stash store` made it. */
const stashed: Doubt = async (worktree) => {
  const { git, reflog, status } = worktree;
  const branches = [status.branch, ...departures(worktree).keys()];
  const commits = [status.head, ...reflog.map(({ commit }) => commit)];
  for (const line of lines(await git('stash', 'list', '--format=%gd%x09%P%x09%gs'))) {
    const [name, parents = '', subject = ''] = line.split('\t');
    const madeOn = /^(?:WIP on|On) ([^\s:]+):/.exec(subject)?.[1];
    if (madeOn ? branches.includes(madeOn) : commits.includes(parents.split(' ')[0]))
      return `The stash ${name} may hold work of its own.`;
  }
  return undefined;
};

const irreplaceable: Doubt = ({ path, main, ignored }) => {
  const file = firstIrreplaceable(path, main, ignored);
  return file && `${file} is ignored by git, and the main checkout has no copy of it.`;
};

/** A filter such as nbstripout keeps part of a file out of git, which then calls the file clean. LFS keeps all of it. */
const filtered: Doubt = async ({ path, main, git }) => {
  const listed = await git('ls-files', '-z', '--', '.', ':(exclude,attr:!filter)', ':(exclude,attr:filter=lfs)');
  const files = listed.split('\0').filter((file) => file && existsSync(join(path, file)));
  const file = firstIrreplaceable(path, main, files);
  return file && `git keeps ${file} only through a filter, and the main checkout has no copy of it.`;
};

/** A shell, a server or an agent with no hooks. */
const stoodIn: Doubt = ({ path }) => {
  if (isWithin(process.cwd(), path)) return 'This command was started in it.';
  const pid = processIn(path);
  return pid && `Process ${pid} is running in it.`;
};

const DOUBTS = [
  occupied,
  inUseByPilot,
  home,
  locked,
  busy,
  nesting,
  dirty,
  unlanded,
  hidden,
  stranded,
  stashed,
  irreplaceable,
  filtered,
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
  const [main = '', ...linked] = await registeredWorktrees(path, deadline);
  if (!linked.includes(path)) throw new Error('git lists no worktree here. It may be a copy, or have been moved.');
  const output = await git(...STATUS_ARGS, '--ignored=matching', '--ignore-submodules=none');
  const status = parseStatus(output);
  const log = status.head
    ? await git('log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--')
    : '';
  return {
    ...{ ...circumstances, path, main, git, gitFolder: own },
    others: linked.filter((other) => other !== path),
    status,
    ignored: output
      .split('\0')
      .flatMap((record) => (record.startsWith('! ') ? record.slice(2).replace(/\/$/, '') : [])),
    reflog: lines(log).map((line) => ({
      commit: line.slice(0, line.indexOf(' ')),
      subject: line.slice(line.indexOf(' ') + 1),
    })),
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
