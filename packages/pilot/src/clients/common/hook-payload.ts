import { LIMITS, shorten } from '@muster/domain';

export const CLIENTS = ['claude-code', 'codex'] as const;
export type Client = (typeof CLIENTS)[number];

export interface ToolCall {
  name: string;
  /** Absent from a permission request. */
  id?: string;
  input: Record<string, unknown>;
  response: unknown;
}

/** A hook's payload, in the same words for both clients. */
export interface Hook {
  client: Client;
  event: string;
  sessionId: string;
  cwd: string;
  transcript?: string;
  turnId?: string;
  /** Set when a sub-agent is at work. */
  agentId?: string;
  agentTranscript?: string;
  /** The sub-agents that Claude Code says are still running. */
  runningSubagents?: string[];
  tool?: ToolCall;
  prompt?: string;
  answer?: string;
  error?: string;
  message?: string;
  /** Why a session starts or ends, or what a notification is about. */
  cause?: string;
}

/** Bounds a hook's time. It is beyond what is sent, so that a credential split by this cut falls in the next. */
const MAX_TEXT_CHARS = LIMITS.messageChars + 16_384;

export const asText = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? shorten(value, MAX_TEXT_CHARS) : undefined;

export const asRecord = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

export function parseHook(client: Client, input: string): Hook {
  const raw = asRecord(parseQuietly(input));
  const required = (field: string): string => {
    const value = asText(raw[field]);
    if (!value) throw new Error(`The payload on stdin has no ${field}.`);
    return value;
  };
  const toolName = asText(raw.tool_name);
  const tasks = Array.isArray(raw.background_tasks) ? raw.background_tasks.map(asRecord) : undefined;
  return {
    client,
    event: required('hook_event_name'),
    sessionId: required('session_id'),
    cwd: asText(raw.cwd) ?? process.cwd(),
    transcript: asText(raw.transcript_path),
    turnId: asText(raw.prompt_id ?? raw.turn_id),
    agentId: asText(raw.agent_id),
    agentTranscript: asText(raw.agent_transcript_path),
    runningSubagents: tasks
      ?.filter((task) => task.type === 'subagent' && task.status === 'running')
      .map((task) => String(task.id)),
    tool: toolName
      ? { name: toolName, id: asText(raw.tool_use_id), input: asRecord(raw.tool_input), response: raw.tool_response }
      : undefined,
    prompt: asText(raw.prompt),
    answer: asText(raw.last_assistant_message),
    error: asText(raw.error),
    message: asText(raw.message),
    cause: asText(raw.notification_type ?? raw.source ?? raw.reason),
  };
}

/** The parser's own message quotes its input, which must not reach the log. */
function parseQuietly(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    throw new Error(`The ${input.length} characters on stdin are not JSON.`);
  }
}
