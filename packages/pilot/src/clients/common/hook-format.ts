import { isFromLead } from '../../conversation/orders.ts';
import { joinContext, type Reply, type Signal } from '../../conversation/signal.ts';
import type { CallEnding, ToolCall } from '../../evidence/calls/tool-call.ts';
import { fingerprint } from '../../system/fingerprint.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import type { Heard, Payload } from './client.ts';
import { resetTime } from './reset-time.ts';
import { outputOf, readCall, type ToolNames } from './tool-calls.ts';

// The payloads and replies that several clients have in common: an event named in `hook_event_name`, with snake_case fields.

/** What one of a client's events means. Nothing, where the hook can end at once. */
export type EventReaders = Record<string, (payload: Payload) => Signal | undefined>;

const USAGE_LIMIT = /rate.?limit|usage limit|\b429\b/i;
const NEEDS_A_PERSON = ['authentication_failed', 'billing_error'];

const cwdOf = (payload: Payload): string => asText(payload.cwd) ?? process.cwd();

export function readEvent(readers: EventReaders, payload: Payload, turnId: unknown): Heard | undefined {
  const required = (field: string): string => {
    const value = asText(payload[field]);
    if (!value) throw new Error(`The payload on stdin has no ${field}.`);
    return value;
  };
  const [event, sessionId] = [required('hook_event_name'), required('session_id')];
  const signal = Object.hasOwn(readers, event) ? readers[event]?.(payload) : undefined;
  if (!signal) return undefined;
  return {
    signal: { ...signal, turnId: asText(turnId), subagentId: asText(payload.agent_id) },
    sessionId,
    cwd: cwdOf(payload),
    transcript: asText(payload.transcript_path),
  };
}

/** For a client that gives its calls no ids: a call's start and its end agree in who made it and what it was given. */
export function withCallId(payload: Payload): Payload {
  const { agent_id: subagent, tool_name: name, tool_input: input } = payload;
  if (!name) return payload;
  const { command, file_path: file, path = file } = asRecord(input);
  return { ...payload, tool_use_id: fingerprint(JSON.stringify([subagent, name, command ?? path ?? input])) };
}

/** For a client that announces, as a prompt, the order with which Muster has just kept its turn going. */
export const promptSignal = (text = ''): Signal =>
  isFromLead(text) ? { kind: 'contact' } : { kind: 'prompt', text, byClient: false };

export function notificationSignal({ notification_type: type, message }: Payload): Signal {
  if (type === 'idle_prompt') return { kind: 'idle' };
  if (type === 'elicitation_dialog') return { kind: 'dialog', about: 'question', text: asText(message) };
  if (type === 'permission_prompt') return { kind: 'dialog', about: 'permission', text: asText(message) };
  return { kind: 'contact' };
}

/** A turn that an error of the model's API has ended. */
export function failureSignal(payload: Payload): Signal {
  const error = asText(payload.error) ?? '';
  const reason = asText(payload.last_assistant_message) ?? error;
  return limitIn(payload, true) ?? { kind: 'turn.failed', reason, needsPerson: NEEDS_A_PERSON.includes(error) };
}

/** The reader of an event that is about a tool call. */
export const aboutCall =
  (names: ToolNames, read: (call: ToolCall, payload: Payload) => Signal) =>
  (payload: Payload): Signal => {
    const name = asText(payload.tool_name);
    if (!name) return { kind: 'contact' };
    const named = { id: asText(payload.tool_use_id), name, input: asRecord(payload.tool_input) };
    return read(readCall(names, named, cwdOf(payload)), payload);
  };

/** The events that mean the same wherever this format is used. */
export const commonEvents = (names: ToolNames): EventReaders => ({
  SessionStart: ({ source }) => ({ kind: 'session.started', compacted: source === 'compact' }),
  UserPromptSubmit: ({ prompt }) => ({ kind: 'prompt', text: asText(prompt) ?? '', byClient: false }),
  PreToolUse: aboutCall(names, (call) => ({ kind: 'call.starting', call })),
  PermissionRequest: aboutCall(names, (call) => ({ kind: 'permission.asked', call })),
  PostToolUse: aboutCall(names, (call, payload) => ({ kind: 'call.finished', call, ending: endingOf(payload) })),
  SubagentStart: () => ({ kind: 'subagent.started' }),
  SubagentStop: () => ({ kind: 'subagent.ended' }),
  Stop: (payload) => ({ kind: 'turn.ended', answer: asText(payload.last_assistant_message) }),
  SessionEnd: ({ reason }) => ({ kind: 'session.ended', reason: asText(reason) }),
});

/** A model may describe the same command anew each time, so only the command counts. */
export const digestOf = (input: unknown, ...result: unknown[]): string =>
  fingerprint(JSON.stringify([asRecord(input).command ?? input, ...result]));

/** All that a response tells but the exit code, which each client gives in its own way. */
export const endingOf = ({ tool_input: input, tool_response: response, error }: Payload): CallEnding => ({
  succeeded: asRecord(response).isError !== true,
  output: outputOf(response, asText(error)),
  digest: digestOf(input, response, error),
});

/** A failed request to the model as a usage limit, if it is one. */
export function limitIn({ error, last_assistant_message: message }: Payload, turnOver: boolean): Signal | undefined {
  const cause = asText(error) ?? '';
  if (!USAGE_LIMIT.test(cause)) return undefined;
  return { kind: 'limit.reached', until: resetTime(asText(message) ?? cause, Date.now()), turnOver };
}

/**
 * Uses no key that is not needed, because a client may drop a whole reply for one that it does not know. `own` holds
 * the keys that one client alone reads.
 */
export function writeReply(
  { context, deny, halt, carryOn, notice }: Reply,
  payload: Payload,
  own: Payload = {},
): string {
  const specific = {
    ...(deny && { permissionDecision: 'deny', permissionDecisionReason: deny }),
    ...(context.length > 0 && { additionalContext: joinContext(context) }),
  };
  const output = {
    ...own,
    ...(notice && { systemMessage: notice }),
    ...(halt && { continue: false, stopReason: halt }),
    ...(carryOn && { decision: 'block', reason: carryOn }),
    ...(Object.keys(specific).length > 0 && {
      hookSpecificOutput: { hookEventName: payload.hook_event_name, ...specific },
    }),
  };
  return Object.keys(output).length > 0 ? JSON.stringify(output) : '';
}
