import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { judgeRemoval, removeWorktree } from '../../src/tidy/removal.ts';
import { repository } from '../evidence/git/repository.ts';

const IGNORING = `printf '.env\\nnode_modules\\ntarget\\nout\\nvenv\\ntrees\\n' > .gitignore; git add .; git commit -qm ignore; git push -q
  echo KEY=1 > .env`;
const LAND = 'git add .; git commit -qm more; git pull -q --rebase origin main; git push -q origin HEAD:main';
const COMMIT = 'echo $PWD > b.txt; git add .; git commit -qm b';

const CASES: [script: string, reason: RegExp | 'removable'][] = [
  ['true', 'removable'],
  ['cp ../shop/.env .; mkdir -p node_modules/a target out; touch node_modules/a/b target/CACHEDIR.TAG', 'removable'],
  ['ln -s ../shop/.env .env; mkdir -p venv/bin; touch venv/pyvenv.cfg venv/bin/pip', 'removable'],
  ['echo KEY=2 > .env', /^\.env is ignored by git, and the main checkout has no copy/],
  ['mkdir -p out/day; echo 1 > out/day/results.csv', /^out\/day\/results\.csv is ignored/],
  ['mkdir out; echo 1 > out/x; ln -s $PWD/out ../shop/out', /^out\/x is ignored/],
  ['git config status.showUntrackedFiles no; touch "my notes.txt" z', /^my notes\.txt and 1 more are not committed/],
  [COMMIT, /^The work on case-\d+ has not landed/],
  [`git checkout -q --detach; ${COMMIT}; git checkout -q -`, /^Commit \w+ was left on no branch/],
  ['echo b > a.txt; git stash -q', /^The stash stash@\{0\}/],
  ['git worktree lock --reason "on a USB disk" .', /^It is locked \(on a USB disk\)/],
  ['GIT_SEQUENCE_EDITOR="sed -i.bak s/^pick/edit/" git rebase -qi HEAD~', /^A rebase is under way/],
  ['git update-index --assume-unchanged a.txt; echo b > a.txt', /overlook changes to a\.txt/],
  ['git update-index --skip-worktree a.txt; echo b > a.txt', /overlook changes to a\.txt/],
  ['mkdir venv; touch venv/pyvenv.cfg venv/CACHEDIR.TAG venv/keys.sh', /^venv\/keys\.sh is ignored/],
  ['git init -q node_modules/@acme/ui', /^node_modules\/@acme\/ui is ignored/],
  ['git checkout -q --ignore-other-worktrees main', /^It is the checkout of the trunk/],
  [`git checkout -qb try; ${COMMIT}; git checkout -q -; git branch -qD try`, /^Commit \w+ was left on no branch/],
  [`mkdir -p app/ui; echo 1 > app/ui/x; ${LAND}; git init -q app`, /^app holds a repository of its own/],
  [
    `git config filter.strip.clean "sed 2d"; echo "*.ipynb filter=strip" > .gitattributes; seq 2 > n.ipynb; ${LAND}`,
    /^git keeps n\.ipynb only through a filter/,
  ],
  ['git worktree add -q trees/inner', /trees\/inner is inside it/],
  [`git -c protocol.file.allow=always submodule -q add ../shop.git lib; ${LAND}`, /^lib is a submodule/],
];

test('a worktree goes only if nothing would be lost, and each that stays says why', async () => {
  const { home, dir, sh } = repository(IGNORING);
  for (const [index, [script, reason]] of CASES.entries()) {
    const path = join(home, `case-${index}`);
    sh(`git worktree add -q ${path}; cd ${path}; ${script}`);
    const verdict = await removeWorktree(path);
    const goes = reason === 'removable';
    expect([verdict.removed, existsSync(path)], `${script}: ${verdict.reason}`).toEqual([goes, !goes]);
    if (!goes) expect(verdict.reason).toMatch(reason);
  }
  expect(sh('git branch --list case-0; cat .env')).toBe('  case-0\nKEY=1\n');

  sh('cp -r ../case-3 ../copy');
  const reasons = [dir, home, join(home, 'case-0'), join(home, 'copy')].map(
    async (path) => (await judgeRemoval(path)).reason,
  );
  expect(await Promise.all(reasons)).toEqual([
    'It is not a linked worktree.',
    'It is not a git checkout.',
    'It is gone.',
    expect.stringContaining('may be a copy'),
  ]);
});

test('an open conversation or a process keeps a worktree, and the word of the forge frees one', async () => {
  const { home, sh } = repository(`git worktree add -q ../fix; cd ../fix; ${COMMIT}`);
  const path = join(home, 'fix');
  const merged = [sh('git rev-parse fix').trim()];
  expect((await judgeRemoval(path, { merged })).removable).toBe(true);
  expect((await judgeRemoval(path, { merged, occupant: 'Ann' })).reason).toBe('A conversation of Ann is open in it.');
  if (process.platform !== 'linux') return;
  const shell = spawn('cat', { cwd: path });
  onTestFinished(() => void shell.kill());
  await once(shell, 'spawn');
  expect((await judgeRemoval(path, { merged })).reason).toBe(`Process ${shell.pid} is running in it.`);
});
