import { asRecords, asText } from '../../system/loose-json.ts';
import type { ClientHooks } from '../common/client.ts';
import {
  aboutCall,
  commonEvents,
  type EventReaders,
  failureSignal,
  notificationSignal,
  promptSignal,
  readEvent,
  writeReply,
} from '../common/hook-format.ts';
import { endingOfReport } from '../common/shell-report.ts';
import { fileIn, prefixedMcpTool, questionsIn, type ToolNames } from '../common/tool-calls.ts';
import { readTranscript } from './transcript.ts';

export const TOOLS: ToolNames = {
  shells: ['run_shell_command', 'monitor'],
  readers: [
    'read_file',
    'list_directory',
    'glob',
    'grep_search',
    'web_fetch',
    'web_search',
    'tool_search',
    'todo_write',
  ],
  mcpTool: prefixedMcpTool,
  question(name, input) {
    if (name === 'exit_plan_mode') return 'Approve the plan?';
    return name === 'ask_user_question' ? questionsIn(input) || name : undefined;
  },
  files: (_name, input) => fileIn(input),
};

export const EVENTS: EventReaders = {
  ...commonEvents(TOOLS),
  // It also fires after each tool, with no text.
  UserPromptSubmit: ({ prompt, submitted_prompt: typed }) =>
    asText(prompt) ? promptSignal(asText(typed) ?? asText(prompt)) : undefined,
  PreToolUse: aboutCall(TOOLS, (call) => ({ kind: 'call.starting', call, contextIgnored: true })),
  PostToolUse: aboutCall(TOOLS, (call, payload) => ({
    kind: 'call.finished',
    call,
    ending: endingOfReport(payload, TOOLS.shells.includes(call.name)),
  })),
  PostToolUseFailure: aboutCall(TOOLS, (call, payload) => {
    const ending = { ...endingOfReport(payload, TOOLS.shells.includes(call.name)), succeeded: false };
    // Text is added only to the failure of a command that ran.
    return { kind: 'call.finished', call, ending, contextIgnored: ending.exitCode === undefined };
  }),
  Notification: notificationSignal,
  Stop({ last_assistant_message: answer, background_tasks: tasks }) {
    const running = asRecords(tasks).filter(({ agent_type: type, status }) => type && status === 'running');
    const runningSubagents = Array.isArray(tasks) ? running.map(({ id }) => String(id)) : undefined;
    return { kind: 'turn.ended', answer: asText(answer), runningSubagents };
  },
  StopFailure: failureSignal,
};

export const hooks: ClientHooks = {
  name: 'qwen',
  can: {
    deny: true,
    stop: false,
    steer: true,
    contextChars: 10_000,
    continuations: 7,
    countsPastCalls: true,
    tokens: true,
    cost: true,
  },
  readPayload: (payload) => readEvent(EVENTS, payload, payload.prompt_id),
  writeReply,
  readTranscript,
  waking: null,
};
