import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { asText } from '../../system/loose-json.ts';
import type { ClientHooks } from '../common/client.ts';
import {
  aboutCall,
  commonEvents,
  type EventReaders,
  endingOf,
  limitIn,
  readEvent,
  writeReply,
} from '../common/hook-format.ts';
import { fileIn, filesInPatch, prefixedMcpTool, questionsIn, type ToolNames } from '../common/tool-calls.ts';
import { exitCodeInTranscript, readTranscript } from './transcript.ts';

export const TOOLS: ToolNames = {
  shells: ['Bash', 'PowerShell'],
  readers: ['update_plan'],
  mcpTool: prefixedMcpTool,
  question: (name, input) => (name === 'request_user_input' ? questionsIn(input) || name : undefined),
  files: (name, input) => (name === 'apply_patch' ? filesInPatch(input.command) : fileIn(input)),
};

export const EVENTS: EventReaders = {
  ...commonEvents(TOOLS),
  PostToolUse: aboutCall(TOOLS, (call, payload) => {
    const transcript = asText(payload.transcript_path);
    const exitCode = call.id && call.command && !call.mcp ? exitCodeInTranscript(transcript, call.id) : undefined;
    return { kind: 'call.finished', call, ending: { ...endingOf(payload), exitCode } };
  }),
  // It follows every request to the model, and one that failed may yet be tried again.
  PostModelRequest: (payload) => (asText(payload.error) ? (limitIn(payload, false) ?? { kind: 'contact' }) : undefined),
  Interrupt: () => ({ kind: 'turn.interrupted' }),
};

export const hooks: ClientHooks = {
  name: 'codex',
  can: {
    deny: true,
    stop: false,
    steer: true,
    contextChars: 10_000,
    continuations: Infinity,
    tokens: true,
    cost: true,
  },
  readPayload(payload) {
    const heard = readEvent(EVENTS, payload, payload.turn_id);
    if (!heard?.signal.subagentId) return heard;
    // A sub-agent's hooks name its own transcript as the conversation's, but for the last, which names both.
    const isLast = heard.signal.kind === 'subagent.ended';
    return { ...heard, subagentTranscript: isLast ? asText(payload.agent_transcript_path) : heard.transcript };
  },
  writeReply,
  readTranscript,
  exitCodeInTranscript,
  waking: {
    // Codex cannot keep a hook waiting.
    waiter: 'process',
    isPossible: () => true,
    async wake(sessionId, message) {
      await promisify(execFile)('codex', ['queue', `--thread=${sessionId}`, '--message', message], { timeout: 30_000 });
      return 0;
    },
  },
};
