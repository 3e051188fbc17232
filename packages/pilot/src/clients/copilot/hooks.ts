import { joinContext } from '../../conversation/signal.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import type { ClientHooks, Payload } from '../common/client.ts';
import {
  aboutCall,
  commonEvents,
  digestOf,
  type EventReaders,
  endingOf,
  limitIn,
  notificationSignal,
  promptSignal,
  readEvent,
  withCallId,
  writeReply,
} from '../common/hook-format.ts';
import { filesInPatch, questionsIn, type ToolNames, tailOf } from '../common/tool-calls.ts';
import { answerIn, conversationOf, readTranscript, transcriptOf } from './transcript.ts';

/** Its hooks give most tools the names that Claude Code has for them, and its stream gives its own. */
export const TOOLS: ToolNames = {
  shells: ['Bash', 'bash', 'powershell'],
  readers: ['Read', 'view', 'Grep', 'grep', 'rg', 'Glob', 'glob', 'WebFetch', 'web_fetch', 'sql', 'report_intent'],
  mcpTool: (name) => /^.+-(.+)$/.exec(name)?.[1],
  question(name, input) {
    if (name === 'exit_plan_mode') return 'Approve the plan?';
    if (name !== 'AskUserQuestion' && name !== 'ask_user') return undefined;
    return asText(input.question ?? input.message) ?? (questionsIn(input) || name);
  },
  files: (_name, { path, input, patch = input }) => (typeof path === 'string' ? [path] : filesInPatch(patch)),
};

/** A command that is still running when its wait is over has no such line. */
export function exitCodeIn(result: unknown): number | undefined {
  const [, code] = /<(?:shellId: \S+ completed|exited) with exit code (\d+)>\s*$/.exec(tailOf(result)) ?? [];
  return code === undefined ? undefined : Number(code);
}

/** Its PermissionRequest fires for every call, asked about or not. A notification marks the real prompts. */
const { PermissionRequest: _, ...COMMON } = commonEvents(TOOLS);

export const EVENTS: EventReaders = {
  ...COMMON,
  SessionStart: (payload) => ({ kind: 'session.started', compacted: false, withPrompt: 'initial_prompt' in payload }),
  UserPromptSubmit: ({ prompt }) => promptSignal(asText(prompt)),
  PostToolUse: aboutCall(TOOLS, (call, payload) => {
    const { result_type: type, text_result_for_llm: text } = asRecord(payload.tool_result);
    const exitCode = call.mcp ? undefined : exitCodeIn(text);
    // Each command gets a shell with a new id.
    const digest = digestOf(payload.tool_input, String(text).replace(/<shellId: \S+/g, ''));
    return {
      kind: 'call.finished',
      call,
      ending: { succeeded: type === 'success', output: asText(text), exitCode, digest },
    };
  }),
  PostToolUseFailure: aboutCall(TOOLS, (call, payload) => ({
    kind: 'call.finished',
    call,
    ending: { ...endingOf(payload), succeeded: false },
  })),
  Notification: notificationSignal,
  // A sub-agent's turn ends with it too.
  Stop: ({ agent_id: subagent, transcript_path: transcript }) =>
    subagent ? undefined : { kind: 'turn.ended', answer: answerIn(asText(transcript)) },
  ErrorOccurred({ error, error_context: during, recoverable }) {
    if (during !== 'model_call') return { kind: 'contact' };
    const reason = asText(asRecord(error).message) ?? 'A request to the model failed.';
    const givenUp = recoverable === false;
    return (
      limitIn({ error: reason }, givenUp) ??
      (givenUp ? { kind: 'turn.failed', reason, needsPerson: false } : { kind: 'contact' })
    );
  },
};

/** Some events spell their fields in camel case, one has no name, and a sub-agent has a session id of its own. */
function inCommonFormat(payload: Payload, env: NodeJS.ProcessEnv): Payload {
  const parent = asText(payload.parent_agent_id);
  const sessionId =
    parent && payload.agent_id ? conversationOf(parent, env) : asText(payload.session_id ?? payload.sessionId);
  return withCallId({
    ...payload,
    hook_event_name: payload.hook_event_name ?? (payload.agentName ? 'SubagentStart' : payload.hookName),
    session_id: sessionId,
    transcript_path: payload.transcript_path ?? (sessionId && transcriptOf(sessionId, env)),
    tool_input: asInput(payload.tool_input),
  });
}

/** A patch comes as bare text. */
export const asInput = (input: unknown): Payload => (typeof input === 'string' ? { input } : asRecord(input));

export const hooks: ClientHooks = {
  name: 'copilot',
  can: {
    deny: true,
    stop: false,
    steer: true,
    contextChars: 10_000,
    continuations: 8,
    countsPastCalls: true,
    tokens: true,
    cost: true,
  },
  readPayload: (payload, env) => readEvent(EVENTS, inCommonFormat(payload, env), undefined),
  writeReply: ({ context, ...reply }, payload) =>
    writeReply(
      { ...reply, context: [] },
      payload,
      context.length > 0 ? { additionalContext: joinContext(context) } : {},
    ),
  readTranscript,
  waking: null,
};
