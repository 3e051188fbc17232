import { describe, expect, test } from 'vitest';
import { CLIENTS, hookedServer } from './conversation.ts';

const { converse } = hookedServer();
const contextOf = (reply) => reply.hookSpecificOutput?.additionalContext;
const DENIED = {
  hookEventName: 'PreToolUse',
  permissionDecision: 'deny',
  permissionDecisionReason: expect.any(String),
};

async function working(client) {
  const agent = converse(client);
  await agent.prompt('Fix #42');
  return agent;
}

describe.each(CLIENTS)('%s', (client) => {
  test("a prompt reaches the model at its next hook, once, and never a sub-agent's", async () => {
    const agent = await working(client);
    await agent.order('orchestration_send_prompt', { prompt: 'Use cents' });
    expect(await agent.hook('PreToolUse', { ...agent.call('ls'), agent_id: 'sub' })).toEqual({});
    const replies = await Promise.all([1, 2, 3].map(() => agent.hook('PreToolUse', agent.call('ls'))));
    expect(replies.map(contextOf).filter(Boolean)).toEqual([expect.stringContaining('Use cents')]);
    expect(await agent.sent('order.accepted')).toHaveLength(1);
  });

  test("a prompt too long for mid-turn arrives whole at the turn's end, which it keeps going", async () => {
    const agent = await working(client);
    const prompt = 'Check each of these. '.repeat(600).trim();
    await agent.order('orchestration_send_prompt', { prompt });
    expect(await agent.shell('true')).toEqual({});
    expect(await agent.stop()).toEqual({ decision: 'block', reason: expect.stringContaining(prompt) });
    expect(await agent.see()).toMatchObject({ activity: 'working' });
    expect(await agent.stop('Checked.')).toEqual({});
    expect(await agent.see()).toMatchObject({ activity: 'idle' });
  });

  test('a goal starts when the turn ends, unless it was cancelled', async () => {
    const agent = await working(client);
    const cancelled = await agent.order('delegate_goal', { objective: 'Drop the table' });
    const { runId } = await agent.order('delegate_goal', { objective: 'Fix the tax', workItem: { key: '#50' } });
    await agent.order('stop_work', { runId: cancelled.runId });
    expect(await agent.shell('true')).toEqual({});
    expect(await agent.stop()).toEqual({ decision: 'block', reason: expect.stringContaining('Fix the tax') });
    expect((await agent.see()).workItem).toMatchObject({ key: '#50', source: 'declared' });
    expect(await agent.stop('Taxed.')).toEqual({});
    expect(await agent.order('check_delegation', { runId })).toMatchObject({ state: 'ended', outcome: 'completed' });
  });

  test('instructions are given once, and again when they change or the context is compacted', async () => {
    const agent = await working(client);
    const next = async () => contextOf(await agent.hook('PreToolUse', agent.call('ls')));
    await agent.configure({ instructions: 'Write tests first.' });
    expect([await next(), await next()]).toEqual([expect.stringContaining('Write tests first.'), undefined]);
    await agent.configure({ instructions: 'Keep it small.' });
    expect(await next()).toContain('Keep it small.');
    expect(contextOf(await agent.hook('SessionStart', { source: 'compact' }))).toContain('Keep it small.');
  });

  test('enforced authority denies a command before it runs, and records the attempt', async () => {
    const agent = await working(client);
    const attempt = async (command) => (await agent.hook('PreToolUse', agent.call(command))).hookSpecificOutput;
    await agent.configure({ mergeAuthority: 'pr', enforceAuthority: true });
    for (const command of ['make && git push', 'git push -f origin HEAD:main', 'gh pr merge 1']) {
      expect(await attempt(command)).toEqual(DENIED);
    }
    expect(await agent.sent('act.recorded')).toMatchObject(Array(3).fill({ ok: false }));
    expect((await agent.see()).irreversibleActs ?? 0).toBe(0);
    expect((await attempt('git push origin HEAD:feature')).permissionDecision).toBeUndefined();
    await agent.configure({ enforceAuthority: false });
    expect(await attempt('git push')).toBeUndefined();
  });
});

test('a stop ends the turn of Claude Code, and spares the next', async () => {
  const agent = await working('claude-code');
  await agent.order('stop_work');
  expect(await agent.see()).toMatchObject({ activity: 'working', stopRequestedAt: expect.any(String) });
  const halt = { continue: false, stopReason: expect.any(String), hookSpecificOutput: DENIED };
  expect(await agent.hook('PreToolUse', agent.call('ls'))).toEqual(halt);
  expect(await agent.hook('PreToolUse', agent.call('made in parallel'))).toEqual(halt);
  expect(await agent.see()).toMatchObject({ activity: 'idle', lastRun: { outcome: 'cancelled' } });
  await agent.prompt('Go on');
  expect(await agent.shell('true')).toEqual({});
});

test('a conversation whose item was handed over is told so at its next turn, once', async () => {
  const agent = await working('claude-code');
  await agent.stop();
  await agent.order('reassign_work');
  expect(contextOf(await agent.prompt('Go on'))).toContain('#42 has been handed to another agent');
  expect(await agent.shell('true')).toEqual({});
});

test('a stop denies each call of Codex, whose run is stopped only once it gives up', async () => {
  const agent = await working('codex');
  await agent.order('stop_work');
  for (const command of ['ls', 'pwd']) {
    expect(await agent.hook('PreToolUse', agent.call(command))).toEqual({ hookSpecificOutput: DENIED });
  }
  expect(await agent.see()).toMatchObject({ activity: 'working' });
  await agent.stop();
  expect(await agent.see()).toMatchObject({ activity: 'idle', lastRun: { outcome: 'cancelled' } });
});

test('a run past its tokens is stopped', async () => {
  const agent = await working('claude-code');
  await agent.configure({ maxTokens: 1500 });
  const spend = (id) => agent.transcribe({ type: 'assistant', message: { id, usage: { input_tokens: 1000 } } });
  spend('a');
  expect(await agent.shell('true')).toEqual({});
  spend('b');
  expect(await agent.hook('PreToolUse', agent.call('ls'))).toMatchObject({ continue: false });
  expect((await agent.see()).runs[0].stopReason).toMatch(/2000 of 1500/);
});

test('a run is stopped at the hook after the server has priced it past its limit', async () => {
  const agent = await working('claude-code');
  await agent.configure({ maxCostUsd: 0.5 });
  const message = { model: 'claude-sonnet-4-5-20250929', usage: { input_tokens: 100_000 } };
  agent.transcribe({ type: 'assistant', message: { id: 'a', ...message } });
  expect(await agent.shell('true')).toEqual({});
  agent.transcribe({ type: 'assistant', message: { id: 'b', ...message } });
  expect(await agent.shell('true')).toMatchObject({ continue: false });
  expect((await agent.see()).runs[0].stopReason).toBe('maxCostUsd reached: the run cost $0.6 of $0.5.');
});

test('beneath `muster pilot` a hook enforces the authority that it is given', async () => {
  const env = { MUSTER_RUN_ID: 'r1', MUSTER_ENGINE_STREAM: '1', MUSTER_ENFORCE_AUTHORITY: 'none' };
  const agent = converse('codex', { env });
  expect(await agent.hook('PreToolUse', agent.call('git push'))).toEqual({ hookSpecificOutput: DENIED });
  expect(await agent.hook('PreToolUse', agent.call('git status'))).toEqual({});
});
