import { expect, test } from 'vitest';
import { Landings } from '../../src/evidence/landing/landing.ts';
import { judgeTips, withPullRequest } from '../../src/tidy/tips.ts';
import { repository } from '../evidence/git/repository.ts';

/** `work` commits a file of that name, each at a time of its own, and prints the head as a snapshot would show it. */
const HELPERS = `
  n=0; commit() { n=$((n + 1)); echo $1 >> $1; git add .; git commit -qm $1 --date "@170000000$n +0000"; }
  seen() { echo $(git rev-parse HEAD) $(git branch --show-current); }
  work() { commit $@; seen; }
  squash() { git checkout -q main; git merge --squash $1 >&2; git commit -qm squashed; git push -q; }`;

const CASES: [branch: string, script: string, stages: string][] = [
  ['partly-pushed', 'work a; git push -q origin HEAD:other-name; work b', 'pushed committed'],
  ['deleted', 'work c; work d; squash deleted; git branch -qD deleted', 'landed landed'],
  ['finished-by-hand', 'work e; commit f; squash finished-by-hand', 'landed'],
  ['went-on', 'work l; commit m; squash went-on; git checkout -q went-on; commit n', 'landed'],
  [
    'left-behind',
    'work o; git checkout -qb redone main; commit p; git cherry-pick left-behind >&2; git push -q origin HEAD',
    'pushed',
  ],
  ['amended', 'work g; echo more > g; git commit -qam better --amend; git push -q origin HEAD', 'pushed'],
  ['squashed-by-hand', 'work h; work i; git reset -q --soft main; git commit -qm both', 'committed committed'],
  ['discarded', 'work j; git reset -q --hard main; commit k', 'unknown'],
];

test('each head is judged by what became of its work', async () => {
  const { dir, sh } = repository();
  for (const [branch, script, stages] of CASES) {
    const output = sh(`${HELPERS}; git checkout -qb ${branch} main; ${script}`);
    const heads = output
      .trim()
      .split('\n')
      .map((line) => ({ head: line.split(' ')[0] ?? '', branch }));
    const judged = await judgeTips(await Landings.of(dir, Date.now() + 20_000), heads);
    expect(judged.map(({ tip }) => tip.stage).join(' '), branch).toBe(stages);
    if (branch !== 'partly-pushed') continue;
    expect(judged[0]?.pushedAs).toBe('other-name');
    expect(judged[1]?.tip.commits?.map(({ subject }) => subject)).toEqual(['b', 'a']);
  }
});

test('a pull request counts only if it holds the commit, and lands it only on the trunk', async () => {
  const landings = await Landings.of(repository().dir, Date.now() + 20_000);
  const judged = { tip: { head: 'a1', stage: 'committed' as const }, carriers: ['a1'] };
  const outcome = (changes) => {
    const pr = { number: 7, url: 'u', state: 'merged', base: 'main', commits: ['a1', 'b2'], ...changes };
    const { stage, pr: found } = withPullRequest(judged, [pr], landings);
    return [stage, found?.number];
  };
  expect([{}, { base: 'stack-1' }, { state: 'closed' }, { commits: ['c3'] }].map(outcome)).toEqual([
    ['landed', 7],
    ['pushed', 7],
    ['pushed', 7],
    ['committed', undefined],
  ]);
});
