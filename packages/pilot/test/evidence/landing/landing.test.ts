import { expect, test } from 'vitest';
import { Landings } from '../../../src/evidence/landing/landing.ts';
import { repository } from '../git/repository.ts';

const HELPERS = `
  edit() { awk -v n=$1 -v text="$2" 'NR == n { $0 = text } 1' list > next; mv next list; git commit -qam "$2"; }
  on() { git checkout -q $1; }
  squash() { on main; git merge -q --squash fix; git commit -qm squashed; }
  picture() { printf "\\\\0$1" > logo.png; git add .; git commit -qm logo; }`;

/** Each begins on `fix`, which has changed lines 5 and 15 in two commits. */
const CASES: [name: string, script: string, landed: boolean][] = [
  ['nothing', 'on main; edit 10 other', false],
  ['a merge', 'on main; edit 10 other; git merge -q --no-edit fix', true],
  ['a squash, between edits beside and over it', 'on main; edit 7 near; squash; edit 5 later', true],
  ['a rebase, then an edit over it', 'on main; edit 7 near; git cherry-pick main..fix; edit 5 later', true],
  [
    'a squash after taking the trunk in',
    'on main; edit 9 x; on fix; git merge -q --no-edit main; squash; edit 5 y',
    true,
  ],
  ['two squashes of one branch', 'squash; on fix; edit 10 more; squash', true],
  ['a squash with a picture', 'picture one; squash; picture two', true],
  ['another picture', 'picture one; squash; on fix; picture two', false],
  ['one of its two commits', 'on main; edit 10 other; git cherry-pick fix~', false],
  ['a commit after the squash', 'squash; on fix; edit 10 more', false],
  ['only white space after the squash', 'squash; on fix; edit 5 "  five"', false],
  ['the same line in another place', 'on main; edit 8 five; edit 18 fifteen', false],
];

test('work has landed once a trunk has all its changes, however they got there', async () => {
  const { dir, sh } = repository(`seq 20 > list; git add .; git commit -qm list; git tag start
    git config diff.noprefix true; git config color.ui always; git config diff.external false
    ${HELPERS}; git checkout -qb fix; edit 5 five; edit 15 fifteen; git tag fixed`);
  for (const [name, script, landed] of CASES) {
    sh(`${HELPERS}; git checkout -qB main start; git checkout -qB fix fixed; ${script}; git push -qf origin main`);
    const landings = await Landings.of(dir, Date.now() + 20_000);
    expect(await landings.hasLanded('fix'), name).toBe(landed);
  }
});

test("the trunk is the remote's, by any name, and the local one only where there is no remote", async () => {
  const { dir, sh } = repository('echo b > b.txt; git add .; git commit -qm b');
  const landed = async () => (await Landings.of(dir, Date.now() + 20_000)).hasLanded('HEAD');
  sh('git remote add deploy $PWD.git; git update-ref refs/remotes/deploy/main HEAD; git push -q origin main:develop');
  expect(await landed()).toBe(false);
  sh('git remote set-head origin develop');
  expect(await landed()).toBe(true);
  sh('git remote remove origin; git remote remove deploy');
  expect(await landed()).toBe(true);
});
