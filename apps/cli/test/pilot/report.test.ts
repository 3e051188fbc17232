import { expect, test } from 'vitest';
import { runCli, scratchFolder, scratchRepository, stoppedMuster } from '../support/index.ts';
import { classes, team } from './team.ts';

const checkout = team();

test('a script reports a whole run', async () => {
  const { cli, sh, see, logged, agents } = checkout('whole');
  const report = async (...args) => {
    const result = await cli(['report', ...args], { input: '\ufeffFrom stdin.\r\nTwo lines.\r\n' });
    expect([result.code, result.stderr]).toEqual([0, '']);
    return result.stdout;
  };
  sh('echo old > old.txt');
  const runId = (await report('run', 'start', 'Fix the total', '--work', '218', '--title', 'Cart total')).trim();
  sh('git commit -qm x --allow-empty; git push -q; echo new > new.txt');
  expect(await report('act', '--command', 'git push', '--exit-code', '0')).toBe(
    'push.trunk\ttrue\tPush to origin/main\n',
  );
  await report('act', 'deploy', 'To staging');
  await report('message');
  await report('usage', '--cost-usd', '0.5');
  await report('tree');
  await report('run', 'pause', 'Which currency?');
  const paused = await see();
  expect(paused).toMatchObject({ activity: 'needs_input', question: 'Which currency?', workItem: { key: '#218' } });
  expect(classes(paused)).toEqual({ 'old.txt': 'leftover', 'new.txt': 'inProgress' });
  expect(paused.acts.map((act) => act.ok)).toEqual([null, true]);

  sh('echo last > last.txt');
  await report('work', '#218', '--outcome', 'done');
  await report('run', 'end', '--exit-code', '3');
  const ended = await see();
  expect(ended).toMatchObject({ activity: 'idle', lastRun: { outcome: 'failed' }, lastWorkItem: { outcome: 'done' } });
  expect(ended.repo.files.find((file) => file.path === 'last.txt').runId).toBe(runId);
  expect(await logged('message.recorded')).toMatchObject([{ text: 'From stdin.\nTwo lines.' }]);
  expect(await agents()).toEqual(['whole']);
});

test('a wrong call exits 2, and ending no run exits 1', async () => {
  const { cli, agents } = checkout('wrong');
  const calls = ['act nonsense', 'act', 'work', 'usage', 'run start x --title t', 'run pause --until 2026-01-01T10:00'];
  const results = await Promise.all(calls.map((call) => cli(['report', ...call.split(' ')])));
  expect(results.map((result) => result.code)).toEqual(calls.map(() => 2));
  expect(await cli(['report', 'run', 'end'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No run is open/),
  });
  expect(await agents()).toEqual([]);
  expect(await runCli(['report', 'tree'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/muster serve/) });
});

test('an agent token reports as its agent, and a bad token is an error', async () => {
  const { cli, muster, agents } = checkout('remote');
  const { token } = await muster.register('Billing');
  const as = (secret) => ({ home: scratchFolder(), env: { MUSTER_URL: muster.url, MUSTER_TOKEN: secret } });
  expect((await cli(['report', 'run', 'start', 'Invoices'], as(token))).code).toBe(0);
  expect(await muster.lead.see('Billing')).toMatchObject({ activity: 'working', latest: 'Invoices' });
  expect((await cli(['report', 'tree'], as('wrong'))).code).toBe(1);
  expect((await cli(['report', 'tree'], as(muster.opsToken))).stderr).toMatch(/ops token/);
  expect(await agents()).toEqual([]);
});

test.each([
  ['named', { CLAUDE_CODE_SESSION_ID: 'named' }],
  ['unnamed', {}],
])('inside a hooked conversation, %s in the environment, it makes no second agent', async (session, env) => {
  const { cli, dir, see, logged, agents } = checkout(`${session}-talk`);
  const hook = (hook_event_name, fields) =>
    cli(['hook', 'claude-code'], {
      input: JSON.stringify({ session_id: session, cwd: dir, hook_event_name, ...fields }),
    });
  const call = { tool_name: 'Bash', tool_use_id: 't1', tool_input: { command: 'muster report work 7' } };
  await hook('UserPromptSubmit', { prompt: 'Pick an issue' });
  await hook('PreToolUse', call);
  expect((await cli(['report', 'work', '7'], { env })).code).toBe(0);
  expect((await cli(['report', 'run', 'end'], { env })).code).toBe(0);
  await hook('PostToolUse', { ...call, tool_response: { stdout: '' } });
  expect(await see()).toMatchObject({ activity: 'working', workItem: { key: '#7', source: 'declared' } });
  expect(await logged('work.started')).toHaveLength(1);
  expect(await agents()).toEqual([`${session}-talk`]);

  await hook('PreToolUse', { ...call, tool_input: { command: 'muster report work $NEXT' } });
  await cli(['report', 'work', '8'], { env });
  expect((await see()).workItem.key).toBe('#8');
});

test('with the server away a report waits, and arrives with the next', async () => {
  const first = await stoppedMuster();
  const options = { cwd: scratchRepository('away').dir };
  const early = await first.cli(['report', 'run', 'start', 'Offline work'], options);
  expect(early).toMatchObject({ code: 0, stderr: expect.stringMatching(/wait on disk/) });
  const second = await first.startAgain();
  try {
    await second.cli(['report', 'run', 'end'], options);
    expect(await second.lead.see('away')).toMatchObject({ latest: 'Offline work', lastRun: { outcome: 'completed' } });
  } finally {
    await second.stop();
  }
});
