import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { event } from '../support/index.ts';
import { hookedServer } from './conversation.ts';

const { converse, repository, muster } = hookedServer();
const skipMinutes = (minutes) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000 });
afterEach(() => vi.useRealTimers());

async function arrive(repo, client = 'claude-code', fields = {}) {
  const agent = converse(client, { repo });
  await agent.hook('SessionStart', { source: 'startup', ...fields });
  return agent;
}
const nameOf = async (agent) => (await agent.see()).name;

test('a conversation takes the lowest free seat of its first checkout, whichever the client', async () => {
  const repo = repository('café');
  repo.sh('mkdir src');
  const first = await arrive(repo, 'claude-code', { cwd: join(repo.dir, 'src') });
  const second = await arrive(repo, 'codex');
  await second.hook('UserPromptSubmit', { prompt: 'Fix #2', cwd: repository().dir });
  await second.prompt('Go on');
  await first.prompt('Fix #1');
  expect([await nameOf(first), await nameOf(second)]).toEqual(['café', 'café 2']);
  expect((await first.see()).warnings).toMatchObject([{ code: 'same_checkout' }]);

  await first.hook('SessionEnd');
  expect(await nameOf(await arrive(repo, 'codex'))).toBe('café');
  await first.prompt('Go on');
  expect(await first.see()).toMatchObject({ name: 'café 3', workItem: null });
});

test('silence frees a seat after 30 minutes, or after a day with a run open', async () => {
  const repo = repository('till');
  const [busy] = [await arrive(repo), await arrive(repo)];
  await busy.prompt('Fix #1');
  skipMinutes(29);
  expect(await nameOf(await arrive(repo))).toBe('till 3');
  skipMinutes(2);
  expect(await nameOf(await arrive(repo))).toBe('till 2');
  skipMinutes(24 * 60);
  expect(await (await arrive(repo)).see()).toMatchObject({
    name: 'till',
    activity: 'idle',
    lastRun: { outcome: 'cancelled' },
  });
});

test("a conversation that calls the Lead's tools is marked, and a Lead's own folder reports nothing", async () => {
  const agent = converse();
  await agent.prompt('How is the team?');
  await agent.hook('PreToolUse', { tool_name: 'mcp__muster__subordinate_status', tool_input: {} });
  expect((await agent.see()).warnings).toMatchObject([{ code: 'acts_as_lead' }]);

  const lead = converse('codex');
  await muster().cli(['connect', 'codex', '--repo', lead.repo.dir, '--as', 'lead']);
  await lead.prompt('How is the team?');
  await lead.hook('PreToolUse', { ...lead.call('ls'), cwd: agent.repo.dir });
  expect(lead.id()).toBeUndefined();
});

test("beneath `muster run` a hook takes no seat, and adds its acts to the parent's run", async () => {
  const { runnerToken, http, agent, lead } = muster();
  await http('POST', '/v1/instances', { name: 'job', instanceId: 'job' }, runnerToken);
  await agent('job', runnerToken).report(event('run.started', { runId: 'r1', objective: 'Nightly' }));
  const env = { MUSTER_RUN_ID: 'r1', MUSTER_INSTANCE_ID: 'job' };
  const child = converse('claude-code', { env });
  await child.prompt('Fix #1');
  await child.shell('git reset --hard');
  await child.stop();
  expect(child.id()).toBeUndefined();
  expect(await lead.see('job')).toMatchObject({
    activity: 'working',
    latest: 'Nightly',
    lastAct: { kind: 'reset.hard' },
  });
  await http('PATCH', '/v1/instances/job', { config: { mergeAuthority: 'none', enforceAuthority: true } });
  const reply = await child.hook('PreToolUse', child.call('git push'));
  expect([reply.hookSpecificOutput?.permissionDecision, (await lead.see('job')).violations]).toEqual(['deny', 1]);

  const cutOff = converse('claude-code', {
    repo: child.repo,
    env: { ...env, MUSTER_URL: muster().url, MUSTER_TOKEN: 'unknown' },
  });
  expect(JSON.stringify(await cutOff.hook('PreToolUse', cutOff.call('git push')))).toContain('deny');
});

test.each([
  [
    '`connect --private`',
    async () => {
      const agent = converse();
      await muster().cli(['connect', 'claude-code', '--repo', agent.repo.dir, '--private']);
      await muster().cli(['connect', 'claude-code', '--repo', agent.repo.dir]);
      return agent;
    },
  ],
  ['MUSTER_PRIVATE', async () => converse('codex', { env: { MUSTER_PRIVATE: '1' } })],
])('with %s no prompt, answer or question leaves the client', async (_, begin) => {
  const agent = await begin();
  await agent.prompt('Fix #42 before the takeover');
  const questions = [{ question: 'Which takeover?' }];
  await agent.hook('PreToolUse', { tool_name: 'AskUserQuestion', tool_input: { questions } });
  await agent.stop('The takeover is safe.');
  expect((await agent.see()).lastWorkItem.key).toBe('#42');
  expect(JSON.stringify(await muster().allEvents())).not.toContain('takeover');
  expect(() => execFileSync('grep', ['-r', 'takeover', muster().dataDir])).toThrow(
    expect.objectContaining({ status: 1 }),
  );
});
