import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/index.ts';
import { hookedServer } from './conversation.ts';

const { converse, muster } = hookedServer();
const PATIENCE = { timeout: 20_000 };

async function wakeable(client) {
  const agent = converse(client);
  await muster().cli(['connect', client, '--repo', agent.repo.dir, '--wake']);
  await agent.hook('SessionStart', { source: 'startup' });
  const listening = () =>
    expect.poll(async () => (await agent.sent('agent.connected')).at(-1).orders, PATIENCE).toBe('loop');
  return { ...agent, listening };
}

function waiter(agent, CLAUDE_CODE_ENTRYPOINT = 'cli') {
  const running = muster().spawn(['hook', 'claude-code', '--wait'], { env: { CLAUDE_CODE_ENTRYPOINT } });
  running.child.stdin.end(agent.payload('Stop'));
  onTestFinished(() => running.child.kill());
  return running;
}

test('a goal wakes an idle Claude Code, and the woken turn is its run', async () => {
  const agent = await wakeable('claude-code');
  const { done } = waiter(agent);
  await agent.listening();
  const { runId, warnings } = await agent.order('delegate_goal', { objective: 'Fix the tax' });
  const { code, stderr } = await done;
  expect([warnings, code]).toEqual([undefined, 2]);
  const reply = await agent.prompt(`<task-notification>${stderr}</task-notification>`);
  expect(reply.hookSpecificOutput.additionalContext).toContain('Fix the tax');
  expect(await agent.sent('run.started')).toMatchObject([{ runId }]);
  expect((await agent.sent('agent.connected')).at(-1).orders).toBe('hooks');
});

test('a waiter says that it listens only once the server has seen it read the inbox', async () => {
  const agent = await wakeable('claude-code');
  const release = await muster().hold('lock table presence in exclusive mode');
  waiter(agent);
  await expect.poll(() => muster().waitingFor('presence'), PATIENCE).toBeGreaterThan(0);
  const announced = await agent.sent('agent.connected');
  await release();
  expect(announced).toMatchObject([{ orders: 'hooks' }]);
  await agent.listening();
});

test('the wait ends at once under `claude -p`, and when the client has died', async () => {
  const agent = await wakeable('claude-code');
  expect((await waiter(agent, 'sdk-cli').done).code).toBe(0);
  const orphan = waiter(agent);
  orphan.child.stdout.destroy();
  expect((await orphan.done).code).toBe(0);
  expect(await agent.sent('agent.connected')).toHaveLength(1);
});

test('a prompt wakes an idle Codex through its own command', async () => {
  const [agent, bin] = [await wakeable('codex'), scratchFolder()];
  const called = join(bin, 'called');
  writeFileSync(join(bin, 'codex'), `#!/bin/sh\necho "$@" > '${called}.new'\nmv '${called}.new' '${called}'`, {
    mode: 0o755,
  });
  await muster().cli(['hook', 'codex'], { input: agent.payload('Stop'), env: { PATH: `${bin}:${process.env.PATH}` } });
  await agent.listening();
  await agent.order('orchestration_send_prompt', { prompt: 'Use cents' });
  await expect.poll(() => existsSync(called), PATIENCE).toBe(true);
  expect(readFileSync(called, 'utf8')).toMatch(/^queue --thread=[\w-]+ --message Muster/);
});
