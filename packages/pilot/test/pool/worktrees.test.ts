import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchRepository } from '../../../../testing/scratch.ts';
import { nameAfter } from '../../src/pool/names.ts';
import { Worktrees } from '../../src/pool/worktrees.ts';
import { releaseWorktree } from '../../src/state/worktree-locks.ts';

const { signal } = new AbortController();

function pool() {
  const repo = scratchRepository();
  const worktrees = new Worktrees(repo.dir, `${repo.dir}.worktrees`, () => {});
  return { ...repo, worktrees, cut: (key) => worktrees.cut({ workItem: { key } }, undefined, signal) };
}

test.each([
  [{ key: '#218', title: 'Fix the café total' }, '218-fix-the-cafe-total'],
  [{ key: '../../etc', title: '$(touch x); `y`.lock' }, 'etc-touch-x-y-lock'],
  [{ key: '--upload-pack=sh', title: '@{-1}\n' }, 'upload-pack-sh-1'],
  [{ key: '..', title: '合計' }, 'goal'],
  [{ key: 'ENG-7', title: 'word '.repeat(50) }, `eng-7${'-word'.repeat(8)}`],
  [{ key: 'x'.repeat(200) }, 'x'.repeat(48)],
  [undefined, 'goal-2024-roadmap'],
])('the item %j gives the name %s', (workItem, name) => {
  expect(nameAfter({ workItem, objective: '2024 roadmap' })).toBe(name);
});

test('a branch is cut from the trunk as the remote has it now, tracks nothing, and takes no name in use', async () => {
  const { sh, cut } = pool();
  sh(`git commit -q --allow-empty -m Newer; git push -q "$PWD.git" main:next main:muster/5; git fetch -q origin muster/5
      git reset -q --hard HEAD~; git -C "$PWD.git" symbolic-ref HEAD refs/heads/next; git config branch.autoSetupMerge always`);
  const made = await Promise.all([cut('#5'), cut('#5')]);
  expect(made.map(({ path }) => basename(path))).toEqual(['5-2', '5-3']);
  expect(sh("git for-each-ref --format='%(subject) %(upstream)' refs/heads/muster/5-2")).toBe('Newer \n');
});

test('with the remote away it uses the last known trunk and says so; with none, the local one', async () => {
  const { sh, cut } = pool();
  sh('git switch -qc muster; git commit -q --allow-empty -m Mine; mv "$PWD.git" ../away');
  expect((await cut('#1')).origin).toMatch(/muster-1 was cut from origin\/main. origin could not be fetched/);
  sh('git remote remove origin');
  expect((await cut('#2')).origin).toBe('Its branch muster-2 was cut from main.');
});

test('only its own worktrees go, and only those that are free and hold nothing', async () => {
  const { dir, sh, cut, worktrees } = pool();
  const paths = (await Promise.all(['empty', 'dirty', 'committed', 'running'].map(cut))).map(({ path }) => path);
  for (const path of paths.slice(0, 3)) releaseWorktree(path);
  sh(`git worktree add -q ../shop.worktrees/mine; cd ../shop.worktrees; touch dirty/half.ts
      cd committed; echo b > b; git add b; git commit -qm b`);
  await worktrees.tidy(signal);
  expect([...paths, join(`${dir}.worktrees`, 'mine')].map(existsSync)).toEqual([false, true, true, true, true]);
  expect([await worktrees.reuse('dirty'), await worktrees.reuse('running')]).toEqual([paths[1], undefined]);
});

test('a worktree whose note is damaged is left alone, and the others are still tidied', async () => {
  const { sh, cut, worktrees } = pool();
  const paths = (await Promise.all(['damaged', 'empty'].map(cut))).map(({ path }) => path);
  paths.forEach(releaseWorktree);
  sh(`printf '{"ke' > .git/worktrees/damaged/muster-pool.json`);
  await worktrees.tidy(signal);
  expect(paths.map(existsSync)).toEqual([true, false]);
});
