import { join } from 'node:path';
import { expect, test } from 'vitest';
import { probeTree } from '../../../src/evidence/git/probe.ts';
import { repository } from './repository.ts';

const TOPIC = `seq 30 > long; git add .; git commit -qm long; git push -q; git checkout -qb topic
  sed -i.old 1s/.*/one/ long; rm long.old; git commit -qam one; echo b > b; git add b; git commit -qm two`;
const onTrunk = (script: string) => `git checkout -q main; ${script}; git push -q; git checkout -q topic`;
const SQUASH = 'git merge -q --squash topic; git commit -qm squashed';
const EDIT = 'echo 31 >> long; git commit -qam elsewhere';

test.each([
  ['nothing has reached the remote', onTrunk(EDIT), 2],
  ['both were squashed', onTrunk(SQUASH), 0],
  ['both were squashed after an edit of the same file', onTrunk(`${EDIT}; ${SQUASH}`), 0],
  ['one more followed the squash', `${onTrunk(SQUASH)}; echo c > b; git commit -qam three`, 1],
  ['the first was picked', onTrunk(`${EDIT}; git cherry-pick topic^`), 1],
])('of two commits, where %s', async (_, script, unpushed) => {
  expect((await probeTree(repository(`${TOPIC}\n${script}`).dir)).unpushed).toBe(unpushed);
});

test('a single-branch clone knows of a push by the settings that it left, or by having seen it', async () => {
  const { home, sh } = repository(`git clone -q --single-branch ../shop.git ../single; cd ../single
    git checkout -qb topic; git commit -qm one --allow-empty`);
  const unpushed = async (pushed?: string[]) => (await probeTree(join(home, 'single'), { pushed })).unpushed;
  expect(await unpushed()).toBe(1);
  sh('cd ../single; git push -qu origin topic');
  expect(await unpushed()).toBe(0);
  const pushed = sh('cd ../single; git rev-parse HEAD; git commit -qm two --allow-empty').trim();
  expect(await unpushed([pushed])).toBe(1);
});
