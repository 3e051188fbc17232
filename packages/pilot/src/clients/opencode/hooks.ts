import { asRecord, asText } from '../../system/loose-json.ts';
import type { ClientHooks } from '../common/client.ts';
import {
  aboutCall,
  commonEvents,
  type EventReaders,
  endingOf,
  limitIn,
  promptSignal,
  readEvent,
} from '../common/hook-format.ts';
import { filesInPatch, joinedMcpTool, prefixedMcpTool, questionsIn, type ToolNames } from '../common/tool-calls.ts';
import { readTranscript } from './transcript.ts';

// The payloads are those of Muster's own plugin, in `relay.ts`.

const OWN_TOOLS_WITH_UNDERSCORES = /^(?:apply_patch|plan_(?:enter|exit)|(?:list|read)_mcp_\w+)$/;

export const TOOLS: ToolNames = {
  shells: ['bash'],
  readers: ['read', 'list', 'glob', 'grep', 'webfetch', 'websearch', 'todowrite', 'skill'],
  mcpTool: (name) =>
    OWN_TOOLS_WITH_UNDERSCORES.test(name) ? undefined : (prefixedMcpTool(name) ?? joinedMcpTool(name)),
  question(name, input) {
    if (name === 'plan_exit') return 'Approve the plan?';
    return name === 'question' ? questionsIn(input) || name : undefined;
  },
  files: (_name, { filePath, patchText }) => (typeof filePath === 'string' ? [filePath] : filesInPatch(patchText)),
};

/** How OpenCode tells the model that the person, or a rule of theirs, would not allow a call. */
export const NOT_PERMITTED = /^The user (?:rejected permission|has specified a rule)/;

export const exitCodeOf = (exit: unknown): number | undefined => (typeof exit === 'number' ? exit : undefined);

/** `opencode run` puts an argument that has a space in quotes. */
const unquoted = (prompt = ''): string =>
  /^"((?:[^"]|(?<=\\)")*)"$/.exec(prompt)?.[1]?.replaceAll('\\"', '"') ?? prompt;

const EVENTS: EventReaders = {
  ...commonEvents(TOOLS),
  UserPromptSubmit: ({ prompt }) => promptSignal(unquoted(asText(prompt))),
  PreToolUse: aboutCall(TOOLS, (call) => ({ kind: 'call.starting', call, contextIgnored: true })),
  PostToolUse: aboutCall(TOOLS, (call, payload) => ({
    kind: 'call.finished',
    call,
    ending: { ...endingOf(payload), exitCode: exitCodeOf(asRecord(payload.tool_response).exit) },
  })),
  PostToolUseFailure: aboutCall(TOOLS, (call, payload) =>
    NOT_PERMITTED.test(String(payload.error))
      ? { kind: 'call.refused', call, byHook: false, replyIgnored: true }
      : { kind: 'call.finished', call, ending: { ...endingOf(payload), succeeded: false }, replyIgnored: true },
  ),
  Retry: ({ status }) => limitIn({ error: asRecord(status).message }, false) ?? { kind: 'contact' },
  Stop: ({ last_assistant_message: answer, exits }) => ({
    kind: 'turn.ended',
    answer: asText(answer),
    replyIgnored: exits === true,
  }),
  StopFailure({ error }) {
    const { name, data } = asRecord(error);
    if (name === 'MessageAbortedError') return { kind: 'turn.interrupted' };
    const reason = asText(asRecord(data).message) ?? asText(name) ?? 'The turn failed.';
    return (
      limitIn({ error: reason }, true) ?? { kind: 'turn.failed', reason, needsPerson: name === 'ProviderAuthError' }
    );
  },
};

export const hooks: ClientHooks = {
  name: 'opencode',
  can: { deny: true, stop: true, steer: true, contextChars: 10_000, continuations: Infinity, tokens: true, cost: true },
  readPayload: (payload) => readEvent(EVENTS, payload, undefined),
  writeReply: (reply) => JSON.stringify(reply),
  readTranscript,
  waking: {
    waiter: 'hook',
    isPossible: () => true,
    // The plugin starts a turn with what a waiter that exits with 2 has on its stderr.
    async wake(_sessionId, message) {
      console.error(message);
      return 2;
    },
  },
};
