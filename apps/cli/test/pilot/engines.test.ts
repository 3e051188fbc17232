import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, team } from './team.ts';

const checkout = team();
const PUSH = 'git commit -qm x --allow-empty; git push -q | tail';

/** What each client prints in turn `n` of one conversation. Both report totals for the whole of it. */
const STREAMS = {
  claude: (n, text) => [
    { type: 'system', subtype: 'init', session_id: 'talk' },
    ...[
      ['push', PUSH, { content: '' }, {}],
      ['merge', 'gh pr merge 1', { content: 'No', is_error: true }, { permission_decision: { decision: 'reject' } }],
    ].flatMap(([id, command, result, meta]) => [
      { type: 'assistant', message: { id, content: [{ type: 'tool_use', id, name: 'Bash', input: { command } }] } },
      {
        type: 'user',
        message: { content: [{ type: 'tool_result', tool_use_id: id, ...result }] },
        tool_result_meta: [{ id, ...meta }],
      },
    ]),
    { type: 'assistant', message: { id: 'last', content: [{ type: 'text', text }] } },
    {
      type: 'result',
      session_id: 'talk',
      result: text,
      total_cost_usd: n * 0.5,
      usage: { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 10 },
    },
  ],
  codex: (n, text) => [
    { type: 'thread.started', thread_id: 'talk' },
    {
      type: 'item.completed',
      item: { id: '0', type: 'mcp_tool_call', server: 'shell', tool: 'run', arguments: { command: PUSH } },
    },
    {
      type: 'item.completed',
      item: { id: '1', type: 'command_execution', command: 'gh pr merge 1', status: 'declined' },
    },
    { type: 'item.completed', item: { id: '2', type: 'agent_message', text } },
    { type: 'turn.completed', usage: { input_tokens: n * 100, output_tokens: n * 10 } },
  ],
};

test.each([
  ['claude', '-p --output-format stream-json --verbose --resume talk --model m', { costUsd: 0.5 }],
  ['codex', 'exec --json --model m resume talk -', {}],
])('%s: acts, one answer a turn, and only its own share of usage', async (client, resumed, cost) => {
  const { dir, muster, spawn, logged } = checkout(client);
  const bin = join(dir, '../bin');
  mkdirSync(bin);
  for (const [index, text] of ['First.\nMUSTER: done', 'Second.'].entries()) {
    const lines = STREAMS[client](index + 1, text).map((line) => JSON.stringify(line));
    writeFileSync(join(bin, `turn${index + 1}`), ['a stray warning', 'null', ...lines].join('\n'));
  }
  const script = `#!/bin/sh\necho "$*" >> ../calls; sleep 0.02; ${PUSH}; cat ../bin/turn$(($(wc -l < ../calls)))`;
  writeFileSync(join(bin, client), script, { mode: 0o755 });
  const serve = async (tool, args) => {
    const env = { PATH: `${bin}:${process.env.PATH}` };
    const { output, done } = spawn(['pilot', '--once', '--engine', client, '--', '--model', 'm'], { env });
    await eventually(() => expect(output.stderr).toContain('waits for goals'));
    await muster.lead.tool(tool, { instanceId: client, ...args });
    expect((await done).code).toBe(0);
  };
  await serve('delegate_goal', { objective: 'Fix it' });
  await muster.cli(['connect', client === 'claude' ? 'claude-code' : client, '--repo', dir]);
  await serve('orchestration_send_prompt', { prompt: 'Add a test' });
  // Codex runs no hook before a person has reviewed it.
  expect((await logged('agent.connected')).map((said) => said.enforcesAuthority)).toEqual([false, client === 'claude']);

  expect(readFileSync(join(dir, '../calls'), 'utf8').split('\n')[1]).toBe(resumed);
  const texts = (await logged('message.recorded')).map((message) => message.text);
  expect(texts).toEqual(['Fix it', 'First.', 'Add a test', 'Second.']);
  const acts = new Set((await logged('act.recorded')).map((act) => `${act.kind} ${act.ok}`));
  expect([...acts].sort()).toEqual(['commit true', 'pr.merge false', 'push.trunk true']);
  expect((await logged('usage.reported')).at(-1)).toMatchObject({ inputTokens: 100, outputTokens: 10, ...cost });
});

test('codex: a check reaches its item, and maxCostUsd halts a turn that states no cost', async () => {
  const { dir, muster, spawn, logged, see } = checkout('thrifty');
  const [bin, home] = [join(dir, '../bin'), join(dir, '../codex')];
  const jsonLines = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  const usage = { input_tokens: 100_000, output_tokens: 50_000 };
  for (const folder of [bin, join(home, 'sessions')]) mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(home, 'sessions/rollout-1-talk.jsonl'),
    jsonLines(
      { payload: { session_id: 'talk' } },
      { type: 'turn_context', payload: { model: 'gpt-5-codex' } },
      { payload: { type: 'token_count', info: { total_token_usage: usage, last_token_usage: usage } } },
    ),
  );
  const item = {
    id: '0',
    type: 'command_execution',
    command: "bash -lc 'npm test'",
    status: 'completed',
    exit_code: 0,
  };
  writeFileSync(
    join(bin, 'turn'),
    jsonLines({ type: 'thread.started', thread_id: 'talk' }, { type: 'item.completed', item }),
  );
  writeFileSync(join(bin, 'codex'), '#!/bin/sh\ntouch made; cat ../bin/turn; sleep 60', { mode: 0o755 });
  const env = { PATH: `${bin}:${process.env.PATH}`, CODEX_HOME: home };
  const { output, done } = spawn(['pilot', '--once', '--engine', 'codex'], { env });
  await eventually(() => expect(output.stderr).toContain('waits for goals'));
  const { instanceId } = await see();
  await muster.http('PATCH', `/v1/instances/${instanceId}`, { config: { maxCostUsd: 0.5 } });
  await muster.lead.tool('delegate_goal', { instanceId, objective: 'Fix it', workItem: { key: '#9' } });
  await done;

  expect(await logged('run.ended')).toMatchObject([{ stopReason: 'maxCostUsd reached: the run cost $0.625 of $0.5.' }]);
  const [{ lastCheck, costUsd }] = (await muster.lead.tool('work_status', { key: '9' })).items;
  expect([lastCheck.ok, lastCheck.outdated, costUsd]).toEqual([true, undefined, 0.625]);
});
