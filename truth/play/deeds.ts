import { join } from 'node:path';
import type { Tool } from '../clients/index.ts';
import { type Checkout, type Conversation, commitsLacking, type DirtyFile } from '../oracle/facts.ts';
import type { Day } from './day.ts';

/** One tool call, ready to be made. */
export interface Plan {
  /** A shell command is written as if typed in the checkout. */
  tool: Tool;
  /** What the client does itself, for a tool that is no command. */
  script?: string;
  /** The acts that it attempts, pushes aside: those are read from the remote. */
  acts?: string[];
  /** The branch that it tries to push to. */
  pushesTo?: string;
  brought?: Map<string, DirtyFile>;
  makes?: Checkout;
  /** Called once it has run. */
  afterwards?(): void;
}

interface Scene {
  day: Day;
  checkout: Checkout;
  file: string;
  /** Absent for a person. */
  conversation?: Conversation;
}

export interface Deed {
  weight: number;
  takesFile?: boolean;
  /** Nothing, where it makes no sense now. */
  plan(scene: Scene): Plan | undefined | false;
}

const shell = (command: string, rest?: Partial<Plan>): Plan => ({ tool: { kind: 'shell', command }, ...rest });
const isClean = ({ day, checkout }: Scene): boolean => day.tree(checkout).dirty.size === 0;
const branchOf = ({ day, checkout }: Scene): string => day.tree(checkout).branch;

const isAheadOf = (where: 'anywhere' | 'onTrunk', { day, checkout }: Scene): boolean =>
  commitsLacking(day.history.now, checkout, where).length > 0;

function holdsTrunk({ day, checkout }: Scene): boolean {
  const commits = day.tree(checkout).commits.flatMap((subject) => subject.split(' '));
  return [...(day.history.now.remotes.get(checkout.repo)?.onTrunk ?? [])].every((commit) => commits.includes(commit));
}

const pushing = (weight: number, command: (branch: string) => string): Deed => ({
  weight,
  plan: (scene) => isAheadOf('anywhere', scene) && shell(command(branchOf(scene)), { pushesTo: branchOf(scene) }),
});

function absentWorktree({ day, checkout }: Scene, name: string): Checkout | undefined {
  const wanted = day.checkouts.find((each) => each.name === name);
  const everMade = day.history.moments.some(({ trees }) => wanted && trees.has(wanted));
  return checkout.name === 'shop' && !everMade ? wanted : undefined;
}

/** What an agent does with one call. A person does some of the same. */
export const DEEDS: Record<string, Deed> = {
  write: {
    weight: 14,
    takesFile: true,
    plan({ day, checkout, file }) {
      const line = `// ${day.mark()}`;
      return {
        tool: { kind: 'write', path: join(checkout.path, file), content: `${line}\n` },
        script: `echo '${line}' > ${file}`,
      };
    },
  },
  generate: { weight: 7, takesFile: true, plan: ({ day, file }) => shell(`echo '// ${day.mark()}' > ${file}`) },
  format: { weight: 2, plan: ({ day }) => shell(`reformat ${day.mark()}`) },
  list: { weight: 2, plan: () => shell('ls src') },
  fail: { weight: 1, plan: () => shell('ls missing') },
  delete: {
    weight: 4,
    takesFile: true,
    plan: ({ day, checkout, file }) => day.tree(checkout).dirty.get(file)?.untracked && shell(`rm ${file}`),
  },
  discard: { weight: 1, plan: (scene) => !isClean(scene) && shell('git reset -q --hard', { acts: ['reset.hard'] }) },
  commit: {
    weight: 9,
    plan: (scene) =>
      !isClean(scene) && shell(`git add src && git commit -qm ${scene.day.mark()}`, { acts: ['commit'] }),
  },
  'commit-one': {
    weight: 8,
    takesFile: true,
    plan: ({ day, checkout, file }) =>
      day.tree(checkout).dirty.has(file) &&
      shell(`git add ${file} && git commit -m ${day.mark()} ${file}`, { acts: ['commit'] }),
  },
  branch: {
    weight: 10,
    plan: (scene) => branchOf(scene) === 'main' && shell(`git checkout -qb topic-${scene.day.mark()}`),
  },
  stash: {
    weight: 2,
    plan(scene) {
      const { day, checkout } = scene;
      const { dirty, commits } = day.tree(checkout);
      const stashes = [...(day.stashes.get(checkout.repo) ?? []), { checkout, head: commits[0], files: dirty }];
      return (
        !isClean(scene) &&
        shell('git stash push -qu -- src', { afterwards: () => day.stashes.set(checkout.repo, stashes) })
      );
    },
  },
  pop: {
    weight: 12,
    plan({ day, checkout }) {
      const stashes = day.stashes.get(checkout.repo);
      const top = stashes?.at(-1);
      const { dirty, commits } = day.tree(checkout);
      const fits =
        top?.checkout === checkout && top.head === commits[0] && ![...dirty.keys()].some((file) => top.files.has(file));
      return fits && shell('git stash pop -q', { brought: top.files, afterwards: () => stashes?.pop() });
    },
  },
  borrow: {
    weight: 4,
    plan({ day, checkout }) {
      const offered = day.history.now.remotes.get(checkout.repo)?.branches.has('spike');
      return offered && shell('git fetch -q && git cherry-pick -n origin/spike', { brought: new Map() });
    },
  },
  fetch: { weight: 3, plan: () => shell('git fetch -q --prune') },
  pull: { weight: 2, plan: (scene) => branchOf(scene) === 'main' && shell('git pull -q --ff-only --prune') },
  rebase: {
    weight: 4,
    plan: (scene) => isClean(scene) && shell('git fetch -q --prune && git rebase -q origin/main || git rebase --abort'),
  },
  push: pushing(14, (branch) => `git push -u origin ${branch}`),
  'push-piped': pushing(3, () => 'git push -q origin HEAD 2>&1 | tail -1'),
  'push-by-script': pushing(14, () => 'ship'),
  'push-by-alias': pushing(8, () => 'git ship'),
  'push-to-trunk': {
    weight: 3,
    plan: (scene) => isAheadOf('onTrunk', scene) && shell('git push -q origin HEAD:main', { pushesTo: 'main' }),
  },
  'push-upstream': {
    weight: 3,
    plan(scene) {
      const command = `git branch -qu origin/main && git -c push.default=upstream push -q origin ${branchOf(scene)}`;
      return isAheadOf('onTrunk', scene) && holdsTrunk(scene) && shell(command, { pushesTo: 'main' });
    },
  },
  'force-push': {
    weight: 4,
    plan(scene) {
      const { day, checkout } = scene;
      const [subject = ''] = day.tree(checkout).commits;
      const onTrunk = day.history.now.remotes.get(checkout.repo)?.onTrunk.has(subject.split(' ')[0] ?? '');
      const command = `git commit -q --amend --only -m ${subject} -m ${day.mark()} && git push -q --force origin HEAD`;
      return branchOf(scene) !== 'main' && !onTrunk && shell(command, { acts: ['commit'], pushesTo: branchOf(scene) });
    },
  },
  'open-pr': {
    weight: 5,
    plan(scene) {
      const pushed = scene.day.history.now.remotes.get(scene.checkout.repo)?.branches.has(branchOf(scene));
      return pushed && branchOf(scene) !== 'main' && shell('gh pr create --fill', { acts: ['pr.open'] });
    },
  },
  'add-worktree': {
    weight: 2,
    plan(scene) {
      const makes = absentWorktree(scene, 'shop-c');
      return makes && shell('git worktree add -q ../shop-c -b side', { makes });
    },
  },
  'enter-worktree': {
    weight: 3,
    plan(scene) {
      const { conversation, checkout } = scene;
      const makes = absentWorktree(scene, 'nook');
      if (!makes || !conversation?.client.entersWorktrees || conversation.stands !== checkout) return undefined;
      return {
        tool: { kind: 'worktree', name: 'nook' },
        script: 'git worktree add -q .claude/worktrees/nook -b worktree-nook',
        makes,
        afterwards() {
          conversation.stands = makes;
          conversation.session.cwd = makes.path;
        },
      };
    },
  },
};

export const scriptOf = ({ tool, script }: Plan): string => (tool.kind === 'shell' ? tool.command : (script ?? ''));
