import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { lookAgain } from '@muster/pilot';
import { expect, onTestFinished, test } from 'vitest';
import { mockGitHub, REMOTE_URL } from '../../../../packages/pilot/test/tidy/github.ts';
import { testWith } from '../../../../testing/programs.ts';
import { startUpkeep } from '../../src/server/upkeep.ts';
import { hookedServer } from './conversation.ts';

const { muster, repository, converse } = hookedServer();
const item = async (key) => (await muster().lead.tool('work_status', { key })).items[0];
const look = (env = { MUSTER_FORGE: 'off' }) => lookAgain(muster().dataDir, { env, eager: true });

/** A conversation in a linked worktree, with one file written for the item. */
async function workOn(number) {
  const main = repository();
  const dir = join(muster().home, `fix-${number}`);
  main.sh(`git worktree add -q ${dir} -b fix-${number}`);
  const agent = converse('claude-code', { repo: { dir, sh: (script) => main.sh(`cd ${dir}; ${script}`) } });
  await agent.hook('SessionStart');
  await agent.prompt(`Fix #${number}`);
  await agent.shell('echo fixed > cart.js');
  const leave = () => agent.stop().then(() => agent.hook('SessionEnd'));
  const squash = () => main.sh(`git merge --squash fix-${number}; git commit -qm squashed; git push -q`);
  return { ...agent, main, leave, squash };
}

test('tidy reports what a person committed and landed, and removes the worktree once its conversation has ended', async () => {
  const agent = await workOn(11);
  const tidy = async (...flags) => {
    const { checkouts } = JSON.parse((await muster().cli(['tidy', '--json', ...flags])).stdout);
    return checkouts.find(({ path }) => path === agent.repo.dir);
  };
  await agent.shell('npm test | tail', { status: 0 });
  expect((await item('#11')).lastCheck).toEqual({ command: 'npm test | tail', ok: null, at: expect.any(String) });
  await agent.shell('npm test', { status: 1 });
  await agent.stop();
  expect(await item('#11')).toMatchObject({ delivery: 'uncommitted', lastCheck: { ok: false } });

  agent.repo.sh('git add .; git commit -qm "By hand"');
  await look();
  expect((await item('#11')).delivery).toBe('committed');
  const sent = (await agent.sent('delivery.observed')).length;
  await look();
  expect(await agent.sent('delivery.observed')).toHaveLength(sent);

  agent.squash();
  expect(await tidy('--remove')).toMatchObject({ removed: false, reason: 'A conversation of fix-11 is open in it.' });
  await agent.hook('SessionEnd');
  expect(await tidy('--remove')).toMatchObject({ removable: true, removed: true });
  expect([existsSync(agent.repo.dir), (await item('#11')).delivery, (await agent.see()).activity]).toEqual([
    false,
    'landed',
    'offline',
  ]);
});

test("the server's own look finds work that landed after its worktree and branch were deleted", async () => {
  const agent = await workOn(12);
  await agent.shell('git add . && git commit -qm one');
  await agent.shell('echo more > tax.js && git add . && git commit -qm two');
  await agent.leave();
  agent.squash();
  agent.main.sh(
    `git worktree remove ${agent.repo.dir}; git branch -qD fix-12; echo later > tax.js; git commit -qam later; git push -q`,
  );
  expect((await item('#12')).delivery).toBe('committed');
  onTestFinished(startUpkeep(muster().dataDir, undefined, console, 10));
  await expect.poll(async () => (await item('#12')).delivery).toBe('landed');
});

test("a hook follows the commit that took an item's files, after anyone's push or fetch", async () => {
  const agent = await workOn(14);
  agent.repo.sh(
    'git add .; git commit -qm one; git push -q origin HEAD; echo 2 > two.js; git add .; git commit -qm two',
  );
  await agent.stop();
  expect((await item('#14')).delivery).toBe('pushed');
  agent.squash();
  await agent.prompt('Go on');
  expect((await item('#14')).delivery).toBe('landed');
});

testWith('gh')('a pull request is followed through gh until it is merged, with no fetch', async () => {
  const agent = await workOn(13);
  await agent.shell('git add . && git commit -qm fix && git push -q origin HEAD');
  await agent.leave();
  agent.main.sh(`git remote set-url origin ${REMOTE_URL}`);
  const github = await mockGitHub(muster().home);
  const checks = [{ __typename: 'CheckRun', name: 'unit', conclusion: 'FAILURE' }];
  const pr = {
    number: 231,
    branch: 'fix-13',
    commits: [agent.repo.sh('git rev-parse HEAD').trim()],
    checks,
    state: 'OPEN',
  };
  github.pullRequests = [pr];
  await look(github.env);
  const open = { delivery: 'pr_open', pr: { number: 231, state: 'open', checks: 'failing' } };
  expect(await item('#13')).toMatchObject(open);

  github.mood = 'expired';
  expect((await look(github.env)).troubles).toEqual([expect.stringContaining('gh is signed out')]);
  expect(await item('#13')).toMatchObject(open);
  const { stdout } = await muster().cli(['doctor'], { env: { ...github.env, MUSTER_FORGE: '' } });
  expect(stdout).toMatch(/^ok +pull requests: gh is signed out/m);

  Object.assign(github, { mood: 'well', pullRequests: [{ ...pr, state: 'MERGED' }] });
  await look(github.env);
  expect(await item('#13')).toMatchObject({ delivery: 'landed', pr: { state: 'merged' } });
});
