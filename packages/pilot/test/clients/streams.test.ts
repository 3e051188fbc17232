import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../../testing/scratch.ts';
import { exitCodeInReport } from '../../src/clients/common/shell-report.ts';
import { conversationOf, transcriptOf } from '../../src/clients/copilot/transcript.ts';
import { clientNamed } from '../../src/clients/index.ts';

const REFUSAL = 'Muster refused this call (push.trunk), and none of it ran.';
const CALLS = [
  ['a', 'make', 2],
  ['b', 'git push', undefined],
];

function writeTranscript(sessionId, env, ...entries) {
  const file = transcriptOf(sessionId, env);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''), { flag: 'a' });
}

/** What each prints for a command that fails, one that Muster's hook denies, and an answer; and for a turn that fails. */
const STREAMS = {
  gemini: {
    answered: () => [
      { type: 'init', session_id: 'talk' },
      ...CALLS.flatMap(([tool_id, command, code]) => [
        { type: 'tool_use', tool_id, tool_name: 'run_shell_command', parameters: { command } },
        code
          ? { type: 'tool_result', tool_id, status: 'success', output: 'no' }
          : { type: 'tool_result', tool_id, status: 'error', error: { type: 'policy_violation', message: REFUSAL } },
      ]),
      ...['Fix', 'ed.'].map((content) => ({ type: 'message', role: 'assistant', content, delta: true })),
      {
        type: 'result',
        status: 'success',
        stats: { models: { m: { input_tokens: 100, output_tokens: 6, total_tokens: 110 } } },
      },
    ],
    failed: [{ type: 'result', status: 'error', error: { message: 'Overloaded' } }],
  },
  qwen: {
    answered: () => [
      { type: 'system', subtype: 'init', session_id: 'talk' },
      ...CALLS.flatMap(([id, command, code]) => {
        const report = `Output: no\nError: (none)\nExit Code: ${code}\nSignal: (none)\nProcess Group PGID: (none)`;
        const result = { type: 'tool_result', tool_use_id: id, is_error: true, content: code ? report : REFUSAL };
        return [
          {
            type: 'assistant',
            message: { content: [{ type: 'tool_use', id, name: 'run_shell_command', input: { command } }] },
          },
          { type: 'user', message: { content: [result] } },
        ];
      }),
      {
        type: 'assistant',
        message: { content: [{ type: 'text', text: 'Fixed.' }], usage: { input_tokens: 100, output_tokens: 10 } },
      },
      { type: 'result', result: 'Fixed.' },
    ],
    failed: [{ type: 'result', is_error: true, error: { message: 'Overloaded' } }],
  },
  copilot: {
    answered() {
      writeTranscript('talk', process.env, {
        type: 'session.usage_record',
        data: { usage: { inputTokens: 100, outputTokens: 10 } },
      });
      return [
        { type: 'user.message' },
        ...CALLS.flatMap(([toolCallId, command, code]) => [
          { type: 'tool.execution_start', data: { toolCallId, toolName: 'bash', arguments: { command } } },
          {
            type: 'tool.execution_complete',
            data: code
              ? { toolCallId, success: true, result: { content: `no\n<shellId: 0 completed with exit code ${code}>` } }
              : { toolCallId, success: false, error: { code: 'denied', message: REFUSAL } },
          },
        ]),
        { type: 'assistant.message', data: { content: 'Fixed.' } },
        { type: 'assistant.message', agentId: 'helper', data: { content: 'Looked.' } },
        { type: 'result', exitCode: 0 },
      ];
    },
    failed: [
      { type: 'session.error', data: { message: 'Overloaded' } },
      { type: 'result', exitCode: 1 },
    ],
  },
  opencode: {
    answered: () => [
      ...CALLS.map(([callID, command, exit]) => {
        const state = exit ? { status: 'completed', metadata: { exit } } : { status: 'error', error: REFUSAL };
        return {
          type: 'tool_use',
          sessionID: 'talk',
          part: { tool: 'bash', callID, state: { ...state, input: { command } } },
        };
      }),
      { type: 'text', part: { text: 'Fixed.' } },
      {
        type: 'step_finish',
        part: { reason: 'stop', tokens: { input: 60, cache: { read: 40 }, output: 6, reasoning: 4 } },
      },
    ],
    failed: [{ type: 'error', error: { name: 'APIError', data: { message: 'Overloaded' } } }],
  },
};

test.each(Object.entries(STREAMS))(
  "%s's stream gives true results, one answer and the turn's own tokens",
  (name, lines) => {
    vi.stubEnv('COPILOT_HOME', scratchFolder());
    onTestFinished(() => void vi.unstubAllEnvs());
    function play(print) {
      const seen = { signals: [], messages: [], remembered: [] };
      const turn = {
        cwd: '/shop',
        memory: { sessionId: 'talk' },
        remember: (memory) => seen.remembered.push(memory),
        usage: () => {},
        run: { message: (_role, text) => seen.messages.push(text) },
      };
      const stream = clientNamed(name).engine.begin(turn, ['--model', 'm'], (signal) => seen.signals.push(signal));
      for (const line of print()) stream.read(line);
      return { ...seen, argv: stream.argv.join(' '), result: stream.result };
    }
    play(lines.answered);
    expect(play(lines.answered)).toMatchObject({
      argv: expect.stringMatching(/[ =]talk --model m$/),
      remembered: [{ sessionId: 'talk' }],
      messages: ['Fixed.'],
      signals: [
        { kind: 'call.starting', call: { command: 'make' } },
        // Gemini CLI's stream has no exit codes.
        {
          kind: 'call.finished',
          ending: name === 'gemini' ? expect.not.objectContaining({ exitCode: 0 }) : { exitCode: 2 },
        },
        { kind: 'call.starting', call: { command: 'git push' } },
        { kind: 'call.refused', byHook: true },
      ],
      result: { answer: 'Fixed.', usage: { inputTokens: 100, outputTokens: 10 } },
    });
    expect(play(() => lines.failed).result).toMatchObject({ status: 'failed', reason: 'Overloaded' });
  },
);

test.each([
  ['Output: fine\nProcess Group PGID: 7', 'fine', 0],
  ['Output: no\nExit Code: 2\nProcess Group PGID: 7', 'no', 2],
  ['Output: a\nExit Code: 0\nExit Code: 3\nProcess Group PGID: 7', 'a\nExit Code: 0', 3],
  ['Output: a\nExit Code: 1\nProcess Group PGID: 7', 'a\nExit Code: 1', undefined],
  ['Output: a\nSignal: 9\nProcess Group PGID: 7', 'a', undefined],
  ['Output: a\nError: (none)\nExit Code: (none)\nSignal: (none)\nProcess Group PGID: 7', 'a', undefined],
  ['Command moved to background (PID: 7). Output hidden.', '', undefined],
])('the report %j of a command that printed %j gives the exit code %s', (report, shown, code) => {
  expect(exitCodeInReport(report, shown)).toBe(code);
});

test('a sub-agent of a sub-agent belongs to the Copilot conversation whose transcript has its parent', () => {
  const env = { HOME: scratchFolder() };
  writeTranscript('ours', env, { type: 'subagent.started', agentId: 'child' });
  writeTranscript('other', env, { type: 'user.message', data: { content: 'child' } });
  expect(['ours', 'child'].map((parent) => conversationOf(parent, env))).toEqual(['ours', 'ours']);
});
