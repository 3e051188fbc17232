import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Order } from '@muster/domain';
import { gitFoldersOf } from '../evidence/git/checkout.ts';
import { readRefs } from '../evidence/git/refs.ts';
import { listWorktrees } from '../evidence/git/worktrees.ts';
import { lockWorktree } from '../state/worktree-locks.ts';
import { writeWhole } from '../system/files.ts';
import { readJson } from '../system/json-file.ts';
import { removeWorktree } from '../tidy/removal.ts';
import { firstFree, nameAfter } from './names.ts';
import { changeWithGit, fetchTrunk, READ_MS } from './trunk.ts';

/** What the pool knows of a worktree that it made. */
interface Note {
  key?: string;
  /** It has the settings that connected clients read only from a worktree itself. */
  connected?: boolean;
  /** The setup command has succeeded there. */
  setUp?: boolean;
  /** Its last run ended with a question, and will go on there. */
  asked?: boolean;
}

/** In the worktree's own git folder, so that it is no file of the agent's and goes when the worktree does. */
const noteFile = (worktree: string): string => join(gitFoldersOf(worktree)?.own ?? worktree, 'muster-pool.json');
export const readNote = (worktree: string): Note | undefined => readJson(noteFile(worktree));
export const writeNote = (worktree: string, changes: Note): void =>
  writeWhole(noteFile(worktree), JSON.stringify({ ...readNote(worktree), ...changes }));

/** The worktrees that pools have made of one repository. */
export class Worktrees {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly main: string,
    readonly folder: string,
    readonly log: (line: string) => void,
  ) {}

  /** Locks a checkout that is still there. Gives the process that has it instead, if one has. */
  lock(path: string): Promise<number | 'locked' | 'gone'> {
    return this.alone(async () => (gitFoldersOf(path) ? (lockWorktree(path) ?? 'locked') : 'gone'));
  }

  /** The one that an earlier goal on this item left, locked, unless its work has landed or a run is open there. */
  reuse(key: string): Promise<string | undefined> {
    return this.alone(async () => {
      for (const path of (await this.list()).filter((each) => readNote(each)?.key === key))
        if (!(await this.removeIfTidy(path)) && lockWorktree(path) === undefined) return path;
      return undefined;
    });
  }

  /** A new one, locked. A client keeps a conversation under its folder, so `former` is used again if it is free. */
  cut(order: Order, former: string | undefined, signal: AbortSignal): Promise<{ path: string; origin: string }> {
    return this.alone(async () => {
      const trunk = await fetchTrunk(this.main, signal);
      const { refs } = await readRefs(this.main, Date.now() + READ_MS);
      const branches = new Set([...refs.keys()].map((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')));
      const prefix = branches.has('muster') ? 'muster-' : 'muster/';
      const isTaken = (name: string): boolean => branches.has(prefix + name) || existsSync(join(this.folder, name));
      const name = firstFree(nameAfter(order), isTaken);
      const place = join(this.folder, former && !existsSync(former) ? basename(former) : name);
      // A branch that tracked the trunk could be pushed to it by a bare `git push`.
      const add = ['worktree', 'add', '--quiet', '--no-track', '-b', prefix + name, '--', place, trunk.ref];
      await changeWithGit(this.main, add, signal);
      const path = realpathSync(place);
      lockWorktree(path);
      writeNote(path, { key: order.workItem?.key });
      if (trunk.stale) this.log(trunk.stale);
      const from = trunk.ref.replace(/^refs\/\w+\//, '');
      return { path, origin: `Its branch ${prefix}${name} was cut from ${from}. ${trunk.stale ?? ''}`.trim() };
    });
  }

  async tidy(signal: AbortSignal): Promise<void> {
    for (const path of await this.list()) if (!signal.aborted) await this.alone(() => this.removeIfTidy(path));
  }

  private async list(): Promise<string[]> {
    return (await listWorktrees(this.main)).linked.filter(readNote);
  }

  private async removeIfTidy(path: string): Promise<boolean> {
    if (!existsSync(path) || readNote(path)?.asked) return false;
    const { removed } = await removeWorktree(path);
    if (removed) this.log(`${path} held no work that has not landed, and is removed.`);
    return removed;
  }

  /** Two gits that fetch or add a worktree at once trip on each other's locks. */
  private alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }
}
