import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../testing/scratch.ts';
import { start } from '../../src/clients/opencode/plugin.ts';
import { readTranscript } from '../../src/clients/opencode/transcript.ts';

/** Notes each payload, and answers from the file that is named after its event. */
const HOOK = `payload=$(cat); printf '%s\\n' "$payload" >> "$0/heard"; cat "$0/$(echo "$payload" | cut -d'"' -f4)"`;

function openCode(hook?: string[]) {
  const directory = scratchFolder();
  const asked = [];
  const session = {
    get: async ({ path }) => ({ data: { parentID: { child: 'main', grandchild: 'child' }[path.id] } }),
    abort: async ({ path }) => asked.push(['abort', path.id]),
    promptAsync: async ({ body }) => asked.push(['prompt', body.parts[0].text]),
  };
  const setup = {
    hook: hook ?? ['sh', '-c', HOOK, directory],
    transcripts: directory,
    mcp: { muster: { type: 'local' } },
    permission: { muster_stop_work: 'ask', muster_delegate_goal: 'ask' },
  };
  const load = () => start({ client: { session }, directory }, setup);
  const hooks = load();
  return {
    directory,
    hooks,
    load,
    asked,
    reply: (event, reply) => writeFileSync(join(directory, event), JSON.stringify({ context: [], ...reply })),
    event: (type, properties = {}) =>
      hooks.event({ event: { type, properties: { sessionID: 'main', ...properties } } }),
    prompt: (parts = [{ id: 'prt_1', type: 'text', text: 'Fix #42' }]) =>
      hooks['chat.message']({ sessionID: 'main' }, { parts }).then(() => parts),
    before: (tool, sessionID = 'main') => hooks['tool.execute.before']({ tool, sessionID, callID: tool }, { args: {} }),
    after: (tool, result) =>
      hooks['tool.execute.after']({ tool, sessionID: 'main', callID: tool }, result).then(() => result),
    heard: () =>
      readFileSync(join(directory, 'heard'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
  };
}

test('a conversation reaches the hook in order, with its sub-agents, its answer and its usage', async () => {
  const { directory, hooks, event, prompt, before, after, heard } = openCode();
  await hooks.config({ mcp: { my_github: {} } });
  await prompt();
  await before('my_github_merge_pull_request', 'grandchild');
  await before('bash');
  await after('bash', { output: 'no', metadata: { exit: 2 } });
  const info = { id: 'm1', role: 'assistant', time: { completed: 1 }, tokens: { input: 8, output: 1 }, cost: 0.5 };
  // OpenCode waits for none of these.
  event('message.updated', { info });
  event('message.updated', { info });
  event('message.part.updated', { part: { type: 'text', text: 'Fixed.', time: { end: 1 } } });
  event('session.idle');
  event('session.idle');
  await hooks.dispose();

  expect(heard()).toMatchObject([
    { hook_event_name: 'SessionStart' },
    { hook_event_name: 'UserPromptSubmit', prompt: 'Fix #42' },
    { session_id: 'main', agent_id: 'grandchild', tool_name: 'mcp__my_github__merge_pull_request' },
    { hook_event_name: 'PreToolUse', tool_name: 'bash' },
    { hook_event_name: 'PostToolUse', tool_name: 'bash', tool_response: { exit: 2 } },
    { hook_event_name: 'Stop', last_assistant_message: 'Fixed.' },
    { hook_event_name: 'SessionEnd' },
  ]);
  expect(readTranscript(join(directory, 'main.jsonl'))).toMatchObject({ totals: { inputTokens: 8 }, costUsd: 0.5 });
});

test("the hook's replies are carried out, and a turn that failed is not also said to have ended", async () => {
  const { reply, event, prompt, before, after, asked, heard } = openCode();
  reply('UserPromptSubmit', { context: ['Rules'] });
  reply('PostToolUse', { context: ['Message'] });
  reply('Stop', { carryOn: 'Next' });
  expect(await prompt()).toMatchObject([{ text: 'Fix #42' }, { text: 'Rules', synthetic: true }]);
  expect(await after('bash', { output: 'out' })).toEqual({ output: 'out\n\nMessage' });
  expect(await after('db_query', { content: [] })).toEqual({ content: [{ type: 'text', text: 'Message' }] });
  await event('session.idle');
  await prompt();
  reply('PreToolUse', { deny: 'Stopped', halt: 'Stopped' });
  await expect(before('bash')).rejects.toThrow('Stopped');
  await event('session.error', { error: { name: 'MessageAbortedError' } });
  await event('session.idle');
  expect(asked).toEqual([
    ['prompt', 'Next'],
    ['abort', 'main'],
  ]);
  expect(heard().at(-1).hook_event_name).toBe('StopFailure');
});

test.each([[['/moved/node']], [['echo', 'not JSON']]])(
  'a hook that fails, as %j does, blocks nothing',
  async (hook) => {
    const { prompt, before, after } = openCode(hook);
    expect(await prompt()).toHaveLength(1);
    await before('bash');
    expect(await after('bash', { output: 'out' })).toEqual({ output: 'out' });
  },
);

test("a second copy of the plugin only configures, and the user's denials stand", async () => {
  const second = openCode().load();
  const config = { mcp: { muster: { enabled: false } }, permission: { muster_stop_work: 'deny' } };
  await second.config(config);
  expect(Object.keys(second)).toEqual(['config']);
  expect(config).toEqual({
    mcp: { muster: { enabled: false, type: 'local' } },
    permission: { muster_stop_work: 'deny', muster_delegate_goal: 'ask' },
  });
});
