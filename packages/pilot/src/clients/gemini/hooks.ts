import { asRecord, asText } from '../../system/loose-json.ts';
import type { ClientHooks } from '../common/client.ts';
import {
  aboutCall,
  type EventReaders,
  promptSignal,
  readEvent,
  withCallId,
  writeReply,
} from '../common/hook-format.ts';
import { endingOfReport } from '../common/shell-report.ts';
import { fileIn, joinedMcpTool, questionsIn, type ToolNames } from '../common/tool-calls.ts';
import { answerIn, readTranscript, SUBAGENT_TOOL, subagentIsAtWork, subagentTranscriptsOf } from './transcript.ts';

export const TOOLS: ToolNames = {
  shells: ['run_shell_command'],
  readers: [
    'read_file',
    'read_many_files',
    'list_directory',
    'glob',
    'grep_search',
    'web_fetch',
    'google_web_search',
    'write_todos',
    'update_topic',
  ],
  mcpTool: (name) => (name.startsWith('mcp_') ? joinedMcpTool(name.slice('mcp_'.length)) : undefined),
  question(name, input) {
    if (name === 'exit_plan_mode') return 'Approve the plan?';
    return name === 'ask_user' ? questionsIn(input) || name : undefined;
  },
  files: (_name, input) => fileIn(input),
};

/** With no terminal, what other hooks said at the session's start is put before the first prompt. */
const OPENING_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;

export const EVENTS: EventReaders = {
  // Text given now would be joined to the first prompt, and a resumed conversation would then lose both.
  SessionStart: () => ({ kind: 'session.started', compacted: false, contextIgnored: true }),
  BeforeAgent: ({ prompt }) => promptSignal(asText(prompt)?.replace(OPENING_CONTEXT, '')),
  BeforeTool: aboutCall(TOOLS, (call) => ({ kind: 'call.starting', call, contextIgnored: true })),
  AfterTool: aboutCall(TOOLS, (call, payload) => ({
    kind: 'call.finished',
    call,
    ending: endingOfReport(payload, TOOLS.shells.includes(call.name)),
    contextIgnored: call.name !== SUBAGENT_TOOL && subagentIsAtWork(payload.transcript_path),
  })),
  Notification({ notification_type: type, message, details }) {
    const { type: about, command } = asRecord(details);
    // A question has paused the run already, as its call began.
    if (type !== 'ToolPermission' || about === 'ask_user' || about === 'exit_plan_mode') return { kind: 'contact' };
    return {
      kind: 'dialog',
      about: 'permission',
      text: asText(command) ? `Allow ${asText(command)}?` : asText(message),
    };
  },
  AfterAgent: (payload) => ({ kind: 'turn.ended', answer: answerIn(payload.transcript_path, payload.prompt_response) }),
  SessionEnd: ({ reason }) => ({ kind: 'session.ended', reason: asText(reason) }),
};

export const hooks: ClientHooks = {
  name: 'gemini',
  can: { deny: true, stop: true, steer: true, contextChars: 10_000, continuations: 15, tokens: true, cost: true },
  readPayload(payload) {
    const heard = readEvent(EVENTS, withCallId(payload), undefined);
    // A conversation that resumes names a new transcript at its start, and then goes on in the old one.
    if (heard?.signal.kind === 'session.started') return { ...heard, transcript: undefined };
    const subagentEnded = payload.hook_event_name === 'AfterTool' && payload.tool_name === SUBAGENT_TOOL;
    return heard && subagentEnded ? { ...heard, subagentTranscripts: subagentTranscriptsOf(heard) } : heard;
  },
  writeReply: ({ deny, ...reply }, payload) =>
    writeReply(reply, payload, deny ? { decision: 'deny', reason: deny } : {}),
  readTranscript,
  waking: null,
};
