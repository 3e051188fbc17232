import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLIENTS, hookedServer } from './conversation.ts';

const { converse } = hookedServer();
const codes = ({ warnings = [] }) => warnings.map(({ code }) => code);

async function working(client = 'claude-code', options = {}) {
  const agent = converse(client, options);
  await agent.prompt('Fix #42');
  return agent;
}

describe.each(CLIENTS)('%s', (client) => {
  test('an answer sent after exit reaches no other conversation, and waits for its own', async () => {
    const asker = await working(client);
    await asker.stop('Shall I drop the table?');
    await asker.hook('SessionEnd');
    const sent = await asker.order('orchestration_send_prompt', { prompt: 'Yes, drop it.' });
    expect(codes(sent)).toEqual(['conversation_ended']);

    const stranger = converse(client, { repo: asker.repo });
    const heard = [await stranger.prompt('Explain it'), await stranger.shell('true'), await stranger.stop()];
    expect(JSON.stringify(heard)).not.toContain('drop it');
    expect(await stranger.see()).toMatchObject({
      activity: 'idle',
      orders: [{ orderId: sent.orderId, awaitsResume: true }],
    });

    await stranger.hook('SessionEnd');
    await asker.hook('SessionStart', { source: 'resume' });
    expect(JSON.stringify(await asker.prompt('Well?'))).toContain('drop it');
  });

  test('a call is a repeat only with the same input and result', async () => {
    const agent = await working(client);
    const grep = (pattern) =>
      agent.hook('PostToolUse', { tool_name: 'Grep', tool_input: { pattern }, tool_response: { numFiles: 0 } });
    for (let count = 0; count < 10; count++) await grep(`word${count}`);
    expect(codes(await agent.see())).toEqual([]);
    for (let count = 0; count < 10; count++) await grep('word');
    expect(codes(await agent.see())).toEqual(['repeats_step']);
  });
});

test('a prompt follows its conversation to another seat, once', async () => {
  const asker = await working();
  await asker.hook('SessionEnd');
  await asker.order('orchestration_send_prompt', { prompt: 'Yes, drop it.' });
  const stranger = await working('codex', { repo: asker.repo });
  await asker.hook('SessionStart', { source: 'resume' });
  const heard = JSON.stringify([await asker.prompt('Well?'), await asker.stop(), await stranger.stop()]);
  expect([asker.id() === stranger.id(), heard.match(/drop it/g)]).toEqual([false, ['drop it']]);
  expect([(await asker.see()).orders, (await stranger.see()).orders]).toEqual([undefined, undefined]);
});

test('each request for permission lasts until its own call ends, or the model has plainly moved on', async () => {
  const agent = await working();
  const [first, second, refused] = ['make a', 'make b', 'make c'].map(agent.call);
  const read = { tool_name: 'Read', tool_input: { file_path: 'a' }, tool_use_id: 'read' };
  const ask = ({ tool_use_id: _, ...call }) => agent.hook('PermissionRequest', call);
  for (const call of [first, second]) await agent.hook('PreToolUse', call);
  for (const call of [first, second]) await ask(call);
  for (const name of ['PreToolUse', 'PostToolUse']) await agent.hook(name, read);
  await agent.finish(second);
  expect(await agent.see()).toMatchObject({ activity: 'needs_input', question: 'Allow make a?' });
  await agent.finish(first);
  expect((await agent.see()).activity).toBe('working');

  await agent.hook('PreToolUse', refused);
  await ask(refused);
  await agent.hook('PreToolUse', agent.call('make d'));
  expect((await agent.see()).activity).toBe('working');
});

test('a workflow keeps the run open, and a command in the background is listed', async () => {
  const agent = await working();
  const server = { id: 'b1', type: 'shell', status: 'running', command: 'npm run dev' };
  await agent.stop('Started.', { background_tasks: [server, { id: 'w1', type: 'workflow', status: 'running' }] });
  for (const name of ['SubagentStart', 'SubagentStop']) await agent.hook(name, { agent_id: 'step1' });
  expect(await agent.see()).toMatchObject({ activity: 'working', background: ['npm run dev'] });
  await agent.prompt('<task-notification>w1</task-notification>');
  await agent.stop('Done.', { background_tasks: [server] });
  expect(await agent.see()).toMatchObject({ activity: 'idle', background: ['npm run dev'] });
  await agent.hook('SessionEnd');
  expect((await agent.see()).background).toBeUndefined();
});

test("the Lead's own conversation takes no item from what it is asked", async () => {
  const agent = converse();
  await agent.prompt('Look into #77');
  await agent.hook('PreToolUse', { tool_name: 'mcp__muster__subordinate_status', tool_input: {}, tool_use_id: 'm' });
  expect(await agent.see()).toMatchObject({ workItem: null, workCount: 0 });
  await agent.stop();
  await agent.prompt('Now look into #78');
  expect(await agent.see()).toMatchObject({ workItem: null, mentions: ['#78'] });
});

test('the person is told at the start that events wait, only if the server is away', async () => {
  const start = (env) => converse('claude-code', { env }).hook('SessionStart', { source: 'startup' });
  const refusing = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(refusing, 'listening');
  onTestFinished(() => void refusing.close());
  const away = { MUSTER_URL: `http://127.0.0.1:${refusing.address().port}`, MUSTER_TOKEN: 'runner' };
  expect([(await start({})).systemMessage, (await start(away)).systemMessage]).toEqual([
    undefined,
    expect.stringContaining('events wait'),
  ]);
});
