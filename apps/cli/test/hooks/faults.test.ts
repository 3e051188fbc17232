import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, scratchFolder, serveMuster } from '../support/index.ts';
import { hookedServer } from './conversation.ts';

const { converse, muster } = hookedServer(serveMuster);
const SILENT = { code: 0, stdout: '', stderr: '' };
const hook = (input, options = {}) => muster().cli(['hook', 'claude-code'], { input, ...options });
const log = () => readFileSync(join(muster().dataDir, 'hooks.log'), 'utf8');

test.each([
  ['not json', 'not JSON'],
  [Buffer.from([0xff, 0, 0xfe]), 'not JSON'],
  ['null', 'no hook_event_name'],
  ['{"hook_event_name":"Stop","session_id":7}', 'no session_id'],
])('stdin of %j is logged, and the agent sees nothing', async (input, cause) => {
  expect(await hook(input)).toEqual(SILENT);
  expect(log().trimEnd().split('\n').at(-1)).toContain(cause);
});

test('a byte-order mark, odd fields and a stdin that never closes still give the prompt', async () => {
  const agent = converse();
  const { child, done } = muster().spawn(['hook', 'claude-code']);
  child.stdin.write(
    `\ufeff${agent.payload('UserPromptSubmit', { prompt: 'Fix #7\0', transcript_path: '/', tool_input: 3 })}\r\n`,
  );
  expect(await done).toEqual(SILENT);
  await agent.stop();
  expect((await agent.see()).lastWorkItem.key).toBe('#7');
});

test('a huge prompt is shortened and marked, and still names its item', async () => {
  const agent = converse();
  await agent.prompt(`Fix #7 ${'curl '.repeat(2_000_000)}`);
  const { workItem, latest } = await agent.see();
  const [, omitted] = /…\[\+(\d+) chars\]$/.exec(latest);
  expect([workItem.key, latest.indexOf('…') + Number(omitted)]).toEqual(['#7', 10_000_007]);
});

test('the Lead is told of a payload that is too large to read', async () => {
  const agent = converse();
  await agent.prompt('Fix #7');
  expect(await hook(agent.payload('PostToolUse', { tool_response: 'x'.repeat(8 * 1024 * 1024) }))).toEqual(SILENT);
  expect((await agent.see()).warnings).toMatchObject([{ code: 'events_lost' }]);
});

test('a command nested without end still gives the acts before that', async () => {
  const agent = converse();
  await agent.shell(`git reset --hard\necho ${'$('.repeat(100_000)}`, { status: 2 });
  expect(await agent.sent('act.recorded')).toMatchObject([{ kind: 'reset.hard' }]);
});

test('a data folder that cannot be written does not break the agent', async () => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  const result = await runCli(['hook', 'codex', '--data-dir', file], { input: converse().payload('SessionStart') });
  expect(result).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('ENOTDIR') });
});

test.each([
  ['is missing', undefined, /not installed/],
  ['hangs', '#!/bin/sh\nexec /bin/sleep 30\n', /did not finish/],
])('when git %s the tree is unknown', async (_, script, error) => {
  const [agent, PATH] = [converse(), scratchFolder()];
  if (script) writeFileSync(join(PATH, 'git'), script, { mode: 0o755 });
  expect(await hook(agent.payload('UserPromptSubmit', { prompt: 'Go' }), { env: { PATH } })).toEqual(SILENT);
  await agent.hook('PreToolUse', agent.call('ls'));
  expect((await agent.see()).repo.error).toMatch(error);
});

test('while the server hangs, limits hold and keys stay off the disk; the events arrive later, once', async () => {
  const agent = converse();
  await agent.hook('SessionStart');
  await agent.configure({ mergeAuthority: 'none', enforceAuthority: true });
  await agent.hook('SessionStart');
  const key = `ghp_${'k'.repeat(36)}`;
  const { child } = muster().server;
  child.kill('SIGSTOP');
  onTestFinished(() => child.kill('SIGCONT'));
  expect(await hook(agent.payload('UserPromptSubmit', { prompt: `Fix #7 with ${key}` }))).toEqual(SILENT);
  expect((await hook(agent.payload('PreToolUse', agent.call(`GH_TOKEN=${key} gh pr merge`)))).stdout).toContain(
    '"deny"',
  );
  await agent.hook('PreToolUse', agent.call(`echo ${key}`));
  expect(log()).toContain('wait for the next hook');
  expect(() => execFileSync('grep', ['-r', key, muster().dataDir])).toThrow(expect.objectContaining({ status: 1 }));
  child.kill('SIGCONT');
  await agent.stop();
  expect(await agent.see()).toMatchObject({ activity: 'idle', lastWorkItem: { key: '#7' } });
  expect(await agent.sent('run.started')).toHaveLength(1);
});

test("ten hooks at once, after a killed one's lock, lose and repeat nothing", async () => {
  const agent = converse();
  const seats = join(muster().dataDir, 'seats');
  mkdirSync(seats, { recursive: true });
  const others = readdirSync(seats);
  await agent.prompt('Go');
  for (const name of readdirSync(seats)) if (!others.includes(name)) mkdirSync(join(seats, `${name}.lock`));
  const commands = Array.from({ length: 10 }, (_, index) => `echo ${index}`);
  await Promise.all(commands.map((command) => hook(agent.payload('PreToolUse', agent.call(command)))));
  await agent.stop();
  expect((await agent.sent('run.progressed')).map(({ note }) => note).sort()).toEqual(commands);
});
