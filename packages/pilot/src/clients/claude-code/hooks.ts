import type { SignalOf } from '../../conversation/signal.ts';
import { asRecord, asRecords, asText } from '../../system/loose-json.ts';
import type { ClientHooks, Payload } from '../common/client.ts';
import {
  aboutCall,
  commonEvents,
  type EventReaders,
  endingOf,
  failureSignal,
  notificationSignal,
  readEvent,
  writeReply,
} from '../common/hook-format.ts';
import { fileIn, prefixedMcpTool, questionsIn, type ToolNames } from '../common/tool-calls.ts';
import { readTranscript, subagentTranscriptOf } from './transcript.ts';

export const TOOLS: ToolNames = {
  shells: ['Bash', 'PowerShell', 'Monitor'],
  readers: ['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch', 'ToolSearch', 'TodoWrite'],
  mcpTool: prefixedMcpTool,
  question(name, input) {
    if (name === 'ExitPlanMode') return 'Approve the plan?';
    return name === 'AskUserQuestion' ? questionsIn(input) || name : undefined;
  },
  files: (_name, input) => fileIn(input),
};

/** How Claude Code tells the model that background work has ended. */
const CLIENT_NOTICE = /^\s*<task-notification>/;

/** Claude Code gives no exit code. A command that ran to its end without failing exited with 0. */
export function ranToEnd(input: unknown, response: unknown): boolean {
  const { interrupted, backgroundTaskId, taskId, returnCodeInterpretation } = asRecord(response);
  return !(interrupted || backgroundTaskId || taskId || returnCodeInterpretation || asRecord(input).run_in_background);
}

export const exitCodeOfFailure = (error = ''): number | undefined =>
  Number(/^Exit code (\d+)/.exec(error)?.[1]) || undefined;

function stillRunning(tasks: unknown): Partial<SignalOf<'turn.ended'>> {
  const running = asRecords(tasks).filter(({ status }) => status === 'running' || status === 'pending');
  const idsOf = (kind: string): string[] => running.filter(({ type }) => type === kind).map(({ id }) => String(id));
  const others = running.filter(({ type }) => type !== 'subagent' && type !== 'workflow');
  return {
    runningSubagents: idsOf('subagent'),
    workflows: idsOf('workflow'),
    // A description is the model's own words, which a private conversation keeps.
    background: others.map(({ command, type }) => asText(command) ?? `(${asText(type) ?? 'task'})`),
  };
}

export const EVENTS: EventReaders = {
  ...commonEvents(TOOLS),
  UserPromptSubmit({ prompt }) {
    const text = asText(prompt) ?? '';
    return { kind: 'prompt', text, byClient: CLIENT_NOTICE.test(text) };
  },
  PostToolUse: aboutCall(TOOLS, (call, payload) => {
    const exitCode = !call.mcp && ranToEnd(payload.tool_input, payload.tool_response) ? 0 : undefined;
    // The client itself sends a slow command to the background.
    if (asRecord(payload.tool_response).backgroundTaskId) call.runsOn = true;
    return { kind: 'call.finished', call, ending: { ...endingOf(payload), exitCode } };
  }),
  Stop({ last_assistant_message: answer, background_tasks: tasks }) {
    return { kind: 'turn.ended', answer: asText(answer), ...(Array.isArray(tasks) && stillRunning(tasks)) };
  },
  PostToolUseFailure: aboutCall(TOOLS, (call, payload) => {
    const exitCode = call.mcp ? undefined : exitCodeOfFailure(asText(payload.error));
    return {
      kind: 'call.finished',
      call,
      ending: { ...endingOf(payload), succeeded: false, exitCode },
      replyIgnored: true,
    };
  }),
  Notification: notificationSignal,
  StopFailure: failureSignal,
};

/**
 * Other clients run hooks that were installed for Claude Code, and their payloads have a field that its own lack. Should
 * it gain one of these, the variable still shows that the session is its own.
 */
const isFromAnotherClient = (payload: Payload, env: NodeJS.ProcessEnv): boolean =>
  ('timestamp' in payload || 'conversation_id' in payload) &&
  !(env.CLAUDE_CODE_SESSION_ID && env.CLAUDE_CODE_SESSION_ID === payload.session_id);

export const hooks: ClientHooks = {
  name: 'claude-code',
  // It ignores a ninth instruction in a row at the end of a turn.
  can: { deny: true, stop: true, steer: true, contextChars: 10_000, continuations: 8, tokens: true, cost: true },
  readPayload(payload, env) {
    if (isFromAnotherClient(payload, env)) return undefined;
    const heard = readEvent(EVENTS, payload, payload.prompt_id);
    return (
      heard && { ...heard, subagentTranscript: asText(payload.agent_transcript_path) ?? subagentTranscriptOf(heard) }
    );
  },
  writeReply,
  readTranscript,
  waking: {
    waiter: 'hook',
    // Only in a terminal is the hook left in the background; `claude -p` would wait for it.
    isPossible: (env) => env.CLAUDE_CODE_ENTRYPOINT === 'cli',
    // A background hook that exits with 2 starts a turn with its stderr.
    async wake(_sessionId, message) {
      console.error(message);
      return 2;
    },
  },
};
