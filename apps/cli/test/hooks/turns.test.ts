import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLIENTS, hookedServer } from './conversation.ts';

const { converse } = hookedServer();

describe.each(CLIENTS)('%s', (client) => {
  test('only a prompt opens a run, and a late tool result does not reopen it', async () => {
    const agent = converse(client);
    await agent.hook('SessionStart', { source: 'startup' });
    expect(await agent.see()).toMatchObject({ activity: 'idle', connectivity: { engine: client } });
    expect(await agent.prompt('We keep hitting a rate limit; why?')).toEqual({});
    const late = agent.call('echo rate limit');
    await agent.hook('PreToolUse', late);
    expect(await agent.see()).toMatchObject({ activity: 'working', workItem: null });
    await agent.stop('A loop.');
    await agent.finish(late);
    await agent.hook('Notification', { notification_type: 'idle_prompt', message: 'Still there?' });
    expect(await agent.see()).toMatchObject({ activity: 'idle', lastRun: { outcome: 'completed' } });
    expect((await agent.sent('message.recorded')).map(({ role }) => role)).toEqual(['user', 'assistant']);
    await agent.hook('SessionEnd', { reason: 'other' });
    expect(await agent.see()).toMatchObject({ activity: 'offline' });
  });

  test('a turn that another Stop hook keeps going is not idle', async () => {
    const agent = converse(client);
    await agent.prompt('Fix #42');
    await agent.stop();
    await agent.hook('PreToolUse', agent.call('npm test'));
    expect(await agent.see()).toMatchObject({ activity: 'working', workItem: { key: '#42' } });
    await agent.stop();
    await agent.hook('PreToolUse', { ...agent.call('ls'), agent_id: 'helper' });
    expect(await agent.see()).toMatchObject({ activity: 'idle' });
  });

  test('a permission request pauses the run until the next tool event', async () => {
    const agent = converse(client);
    await agent.prompt('Build it');
    const build = agent.call('make all');
    await agent.hook('PreToolUse', build);
    await agent.hook('PermissionRequest', { ...build, tool_use_id: undefined });
    const paused = await agent.see();
    expect(paused).toMatchObject({ activity: 'needs_input', reason: 'permission', question: 'Allow make all?' });
    expect(JSON.stringify(paused)).toMatch(/may have been answered/);
    await agent.finish(build);
    expect(await agent.see()).toMatchObject({ activity: 'working' });
  });

  test('a command that fails ten times is warned of', async () => {
    const agent = converse(client);
    await agent.prompt('Make the tests pass');
    for (let attempt = 0; attempt < 10; attempt++) await agent.shell('npm test', { status: 1 });
    expect(await agent.see()).toMatchObject({ activity: 'working', warnings: [{ code: 'repeats_failure' }] });
  });

  test('a sub-agent keeps the run open, in the turn and after it', async () => {
    const agent = converse(client);
    await agent.prompt('Survey the code');
    for (const agent_id of ['first', 'second']) await agent.hook('SubagentStart', { agent_id });
    await agent.hook('SubagentStop', { agent_id: 'first' });
    expect(await agent.see()).toMatchObject({ activity: 'working' });
    await agent.stop();
    expect(await agent.see()).toMatchObject({ activity: 'working' });
    await agent.hook('SubagentStop', { agent_id: 'second' });
    expect(await agent.see()).toMatchObject({ activity: 'idle', lastRun: { outcome: 'completed' } });
  });
});

test('a long command stalls the run, and the step names it', async () => {
  const agent = converse();
  await agent.prompt('Run the suite');
  await agent.configure({ stallAfterSeconds: 1 });
  await agent.hook('PreToolUse', agent.call('npm run test:slow'));
  await expect.poll(agent.see, { timeout: 10_000 }).toMatchObject({ activity: 'stalled', step: 'npm run test:slow' });
});

test.each([
  ['the next prompt', (agent) => agent.prompt('Never mind')],
  ['the idle reminder', (agent) => agent.hook('Notification', { notification_type: 'idle_prompt' })],
  ['an interrupt', (agent) => agent.hook('Interrupt'), 'codex'],
  ['a restart', (agent) => agent.hook('SessionStart', { source: 'resume' })],
  ["the session's end", (agent) => agent.hook('SessionEnd')],
])('a turn with no Stop is closed by %s', async (_, signal, client = 'claude-code') => {
  const agent = converse(client);
  await agent.prompt('Start');
  await agent.hook('SessionStart', { source: 'compact' });
  expect(await agent.sent('run.ended')).toEqual([]);
  await signal(agent);
  expect(await agent.sent('run.ended')).toMatchObject([{ outcome: 'cancelled' }]);
});

test('an expired login needs a person, and a headless API error is a failure', async () => {
  const agent = converse();
  await agent.prompt('Start');
  await agent.hook('StopFailure', { error: 'authentication_failed', last_assistant_message: 'Please run /login' });
  expect(await agent.see()).toMatchObject({ activity: 'needs_input', reason: 'needs_human' });
  await agent.prompt('Again');
  agent.transcribe({ type: 'assistant', isApiErrorMessage: true, message: { content: [{ text: 'API Error: 500' }] } });
  await agent.hook('SessionEnd');
  expect((await agent.sent('run.ended'))[1]).toMatchObject({ outcome: 'failed', stopReason: 'API Error: 500' });
});

test.each([
  ['claude-code', 'StopFailure', { error: 'rate_limit', last_assistant_message: 'Limit reached · resets 3pm (UTC)' }],
  ['codex', 'PostModelRequest', { error: "You've hit your usage limit. Try again in 2 hours." }],
])('%s: a usage limit waits until its reset, through the idle reminder', async (client, name, fields) => {
  const agent = converse(client);
  await agent.prompt('Start');
  await agent.hook(name, fields);
  await agent.hook('Notification', { notification_type: 'idle_prompt' });
  const { activity, reason, until } = await agent.see();
  expect([activity, reason]).toEqual(['waiting', 'rate_limit']);
  expect(Date.parse(until)).toBeGreaterThan(Date.now() - 60_000);
});

test("a question stays open while a sub-agent's tools run", async () => {
  const agent = converse();
  await agent.prompt('Pick a database');
  const questions = [{ question: 'Postgres or SQLite?' }];
  await agent.hook('PreToolUse', { tool_name: 'AskUserQuestion', tool_input: { questions }, tool_use_id: 'q' });
  await agent.hook('PreToolUse', { ...agent.call('ls'), agent_id: 'sub' });
  expect(await agent.see()).toMatchObject({
    activity: 'needs_input',
    reason: 'question',
    question: 'Postgres or SQLite?',
  });
});

test('a background sub-agent that falls silent stops holding the run', async () => {
  const agent = converse();
  await agent.prompt('Survey the code');
  await agent.stop('Started.', { background_tasks: [{ id: 'sub', type: 'subagent', status: 'running' }] });
  const remind = () => agent.hook('Notification', { notification_type: 'idle_prompt' });
  await remind();
  expect(await agent.see()).toMatchObject({ activity: 'working' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 16 * 60_000 });
  onTestFinished(() => vi.useRealTimers());
  await remind();
  expect(await agent.see()).toMatchObject({ activity: 'idle' });
});

test("Codex's totals for a whole conversation are shared out by run", async () => {
  const agent = converse('codex');
  const total = (input_tokens) => ({ payload: { type: 'token_count', info: { total_token_usage: { input_tokens } } } });
  agent.transcribe(total(50_000));
  for (const totals of [[51_000, 51_000, 53_300], [54_000]]) {
    await agent.prompt('Go on');
    agent.transcribe(...totals.map(total));
    await agent.stop();
  }
  expect((await agent.see()).runs.map(({ usage }) => usage.inputTokens)).toEqual([700, 3300]);
});

test("Claude Code's messages count once each, and a resumed run is charged its own cost", async () => {
  const agent = converse();
  const usage = { input_tokens: 1000, cache_read_input_tokens: 200 };
  const block = (id, output_tokens) => ({ type: 'assistant', message: { id, usage: { ...usage, output_tokens } } });
  for (const [id, totalCostUSD] of [
    ['a', 0.5],
    ['b', 0.75],
  ]) {
    await agent.hook('SessionStart', { source: 'resume' });
    await agent.prompt('Go on');
    agent.transcribe(block(id, 1), block(id, 50));
    await agent.stop();
    agent.transcribe({ type: 'cost-state', totalCostUSD });
    await agent.hook('SessionEnd');
  }
  expect((await agent.see()).runs.map((run) => run.usage)).toEqual([
    { inputTokens: 1200, outputTokens: 50, costUsd: 0.25 },
    { inputTokens: 1200, outputTokens: 50, costUsd: 0.5 },
  ]);
});

test('hooks installed for both the user and the repository report once', async () => {
  const agent = converse('codex');
  for (const scope of ['user', 'repo']) await agent.hook('UserPromptSubmit', { prompt: 'Start' }, scope);
  expect(await agent.sent('run.started')).toHaveLength(1);
});
