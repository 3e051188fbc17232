import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../../testing/scratch.ts';
import { hooks as claude } from '../../src/clients/claude-code/hooks.ts';
import { hooks as codex } from '../../src/clients/codex/hooks.ts';
import { Rollouts } from '../../src/clients/codex/rollouts.ts';
import { readTranscripts } from '../../src/hook/read-transcripts.ts';
import { requestTokens, tokensSoFar } from '../../src/state/tokens.ts';

function write(file, ...entries) {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
}

/** Gives all that the conversation has used after each hook. */
function follow(client, transcript_path) {
  let cursor: ReturnType<typeof readTranscripts> | undefined;
  return (hook_event_name, fields = {}) => {
    const heard = client.readPayload(
      { hook_event_name, session_id: 's', transcript_path, tool_name: 'Read', ...fields },
      {},
    );
    cursor = JSON.parse(JSON.stringify(readTranscripts(client, heard, cursor)));
    return tokensSoFar(cursor);
  };
}

const message = (id, model, usage) => ({ type: 'assistant', message: { id, model, usage } });

test("Claude Code's tokens are kept apart by model, by cache use and by the size of the request", () => {
  const file = join(scratchFolder(), 's.jsonl');
  const hook = follow(claude, file);
  const cached = { input_tokens: 10, cache_read_input_tokens: 200, cache_creation_input_tokens: 30 };
  write(file, message('a', 'big', { ...cached, output_tokens: 1 }));
  hook('PreToolUse');
  write(
    file,
    message('a', 'big', { ...cached, output_tokens: 5, cache_creation: { ephemeral_1h_input_tokens: 20 } }),
    message('b', 'big', { input_tokens: 1, cache_read_input_tokens: 200_000, output_tokens: 7 }),
    message('c', '<synthetic>', { input_tokens: 0, output_tokens: 0 }),
    message('d', undefined, {
      input_tokens: 3,
      iterations: [{ type: 'advisor_message', model: 'wise', input_tokens: 9 }],
    }),
  );
  expect(hook('Stop')).toEqual({
    inputTokens: 200_253,
    outputTokens: 12,
    models: [
      {
        model: 'big',
        inputTokens: 240,
        outputTokens: 5,
        cacheReadTokens: 200,
        cacheWriteTokens: 30,
        cacheWrite1hTokens: 20,
      },
      { model: 'big', requestsOver: 200_000, inputTokens: 200_001, outputTokens: 7, cacheReadTokens: 200_000 },
      { model: 'wise', inputTokens: 9, outputTokens: 0 },
    ],
  });
});

test('a request is filed under the highest size that it passes, of those at which some price changes', () => {
  const over = (inputTokens) => requestTokens('m', { inputTokens, outputTokens: 1 }).models[0].requestsOver;
  expect([100_000, 100_001, 260_000, 600_000].map(over)).toEqual([undefined, 100_000, 256_000, 512_000]);
});

test('a sub-agent counts while it runs, once when it is resumed, and though it never says that it ended', () => {
  const home = scratchFolder();
  const hook = follow(claude, join(home, 's.jsonl'));
  const agent_transcript_path = join(home, 's/subagents/agent-a1.jsonl');
  const spend = (id) => write(agent_transcript_path, message(id, 'small', { input_tokens: 100 }));
  hook('SubagentStart', { agent_id: 'a1' });
  spend('a');
  expect(hook('PreToolUse', { agent_id: 'a1' }).inputTokens).toBe(100);
  spend('b');
  expect(hook('SubagentStop', { agent_id: 'a1', agent_transcript_path }).inputTokens).toBe(200);
  hook('SubagentStart', { agent_id: 'a1' });
  spend('c');
  expect(hook('Stop').models).toEqual([{ model: 'small', inputTokens: 300, outputTokens: 0 }]);
});

const context = (model) => ({ type: 'turn_context', payload: { model } });
const request = (number) => {
  const times = (n) => ({ input_tokens: 100 * n, cached_input_tokens: 40 * n, output_tokens: 10 * n });
  return { payload: { type: 'token_count', info: { total_token_usage: times(number), last_token_usage: times(1) } } };
};
const row = (model, n) => ({ model, inputTokens: 100 * n, cacheReadTokens: 40 * n, outputTokens: 10 * n });

test("Codex's tokens follow its model, and a repeated total or a sub-agent's inherited past adds none", () => {
  const home = scratchFolder();
  const [file, child] = [join(home, 'parent.jsonl'), join(home, 'child.jsonl')];
  const hook = follow(codex, file);
  write(file, context('one'), request(1), request(1), context('two'), request(2));
  write(child, context('one'), request(1));
  hook('SubagentStart', { agent_id: 'c', transcript_path: child });
  write(child, context('two'), request(2));
  hook('SubagentStop', { agent_id: 'c', agent_transcript_path: child });
  expect(hook('Stop')).toEqual({ inputTokens: 300, outputTokens: 30, models: [row('one', 1), row('two', 2)] });
});

test("a turn of Codex's engine is charged its thread's and its sub-agents' new requests, and no stranger's", () => {
  const home = scratchFolder();
  const rollout = (second, id) => join(home, `sessions/2026/01/02/rollout-2026-01-02T10-00-0${second}-${id}.jsonl`);
  const begin = (file, session_id) => write(file, { payload: { session_id } }, context('one'), request(1));
  expect(new Rollouts(home, 'main-thread', false).turnTokens()).toBeUndefined();
  begin(rollout(1, 'main-thread'), 'main-thread');
  const resumed = new Rollouts(home, 'main-thread', true);
  write(rollout(1, 'main-thread'), request(2));
  begin(rollout(1, 'child'), 'main-thread');
  begin(rollout(2, 'stranger'), 'stranger');
  expect(resumed.turnTokens()?.models).toEqual([row('one', 2)]);
});
