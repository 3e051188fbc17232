import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../stage/machine.ts';
import type { Call, Change, Checkout, DirtyFile, Loss, Moment, Remote, Seat, Stretch, Tree } from './facts.ts';

/** Who is behind whatever differs since the last look. */
export interface Cause {
  call?: Call;
  suspects?: Call[];
  /** Git put the files there, with these earlier changes in them. */
  brought?: Map<string, DirtyFile>;
}

const lines = (output: string): string[] => output.split('\n').filter(Boolean);

/** A squash's subject lists the subjects that it took. */
const commitsIn = (log: string): Set<string> => new Set(log.split(/\s+/).filter(Boolean));

/**
 * Every state that the checkouts and remotes have been in. The simulator does one thing at a time and looks after
 * each, so it knows the author of every change without any of the evidence that Muster depends on.
 */
export class History {
  readonly moments: Moment[] = [{ trees: new Map(), remotes: new Map(), open: new Set() }];
  readonly changes: Change[] = [];
  /** Dirty files that went without a commit. */
  readonly losses: Loss[] = [];
  /** Commits of nothing but what git brought in, whose changes may or may not count as on a remote. */
  readonly copies = new Set<string>();

  constructor(private readonly machine: Machine) {}

  get tick(): number {
    return this.moments.length - 1;
  }

  get now(): Moment {
    return this.moments[this.tick] as Moment;
  }

  /** The moments that a seat's view of a checkout may speak of: those since its hooks last had to look. */
  sinceLastLook(seat: Seat, checkout: Checkout): Moment[] {
    return this.moments.slice(seat.looks.get(checkout)?.last ?? 0);
  }

  noteOpen(open: Stretch[]): void {
    this.moments.push({ ...this.now, open: new Set(open) });
  }

  /** Looks at a checkout, and at its remote, after something was done there. */
  look(checkout: Checkout, cause: Cause = {}): void {
    const trees = new Map(this.now.trees);
    if (existsSync(checkout.path)) {
      const tree = this.readTree(checkout, cause);
      this.noteDepartures(checkout, tree, cause);
      for (const [other, was] of trees)
        if (other.repo === checkout.repo) trees.set(other, { ...was, fetched: tree.fetched });
      trees.set(checkout, tree);
    } else trees.delete(checkout);
    const remotes = new Map(this.now.remotes).set(checkout.repo, this.readRemote(checkout.repo));
    this.moments.push({ ...this.now, trees, remotes });
  }

  private readTree(checkout: Checkout, cause: Cause): Tree {
    const [status = '', log = '', fetched = '', branch = ''] = this.machine
      .must(
        checkout.path,
        `git --no-optional-locks status --porcelain --untracked-files=all --no-renames -- src; echo =
        git log --format=%s; echo =; git log --format=%s origin/main; echo =; git branch --show-current`,
      )
      .split('=\n');
    const dirty = new Map<string, DirtyFile>();
    for (const line of lines(status)) {
      const file = line.slice(3);
      const path = join(checkout.path, file);
      const content = readFileSync(path, 'utf8');
      const was = this.now.trees.get(checkout)?.dirty.get(file);
      const changes = [...((was ?? cause.brought?.get(file))?.changes ?? [])];
      if (was?.content !== content) {
        const byGit = cause.brought !== undefined;
        // Conversations can know of each other's calls, so one is mistaken for another only if it names this very file.
        const suspects = (cause.suspects ?? []).filter(
          ({ tool }) => !cause.call || (tool.kind === 'write' && tool.path === path),
        );
        const change = {
          tick: this.tick + 1,
          file,
          checkout,
          byGit,
          call: byGit ? undefined : cause.call,
          suspects,
        };
        changes.push(change);
        this.changes.push(change);
      }
      dirty.set(file, { content, untracked: line.startsWith('??'), changes });
    }
    return { branch: branch.trim(), dirty, commits: lines(log), fetched: commitsIn(fetched) };
  }

  private noteDepartures(checkout: Checkout, tree: Tree, { call }: Cause): void {
    const before = this.now.trees.get(checkout);
    const gone = [...(before?.dirty ?? [])].filter(([file]) => !tree.dirty.has(file));
    if (gone.length === 0) return;
    const commit = tree.commits[0] as string;
    const committed = before?.commits.includes(commit)
      ? []
      : lines(this.machine.must(checkout.path, 'git show --name-only --format='));
    for (const [name, file] of gone) {
      if (committed.includes(name)) for (const change of file.changes) change.commit = commit;
      else this.losses.push({ tick: this.tick + 1, checkout, file, call });
    }
    if (committed.length > 0 && gone.every(([, file]) => file.changes.every(({ byGit }) => byGit)))
      this.copies.add(commit);
  }

  private readRemote(repo: string): Remote {
    const [refs = '', all = '', trunk = ''] = this.machine
      .must(
        join(this.machine.home, 'forge', `${repo}.git`),
        `git for-each-ref --format='%(refname:short) %(objectname)'; echo =
        git log --all --format=%s; echo =; git log --format=%s main`,
      )
      .split('=\n');
    const branches = new Map(lines(refs).map((line) => line.split(' ') as [string, string]));
    return { branches, anywhere: commitsIn(all), onTrunk: commitsIn(trunk) };
  }
}
