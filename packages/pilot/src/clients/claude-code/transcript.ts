import { cleanProse, LIMITS } from '@muster/domain';
import { entriesWith, linesSince } from '../common/transcript.ts';

/** `inputTokens` includes cached tokens, for both clients. */
export interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

/** How far a transcript has been read, and what it has said. Only differences between totals mean anything. */
export interface TranscriptCursor {
  offset: number;
  totals: Tokens;
  /** Claude Code writes one line for each block of a message, each with the message's usage so far. */
  lastMessage?: Tokens & { id: string };
  /** The whole conversation's cost, which Claude Code writes as it exits. */
  costUsd?: number;
  /** The API error that ended the newest request. */
  failure?: string;
}

type Usage = Record<string, unknown>;

interface Entry {
  type?: string;
  totalCostUSD?: unknown;
  isApiErrorMessage?: boolean;
  message?: { id?: string; usage?: Usage; content?: { text?: string }[] };
  payload?: { type?: string; info?: { total_token_usage?: Usage }; error?: { message?: string } };
}

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0 };
const MAX_READ_BYTES = 8 * 1024 * 1024;
const TELLING_LINE = /"(?:usage|token_count|cost-state|task_complete|isApiErrorMessage)"/;

export const addTokens = (a: Tokens, b: Tokens, sign: 1 | -1 = 1): Tokens => ({
  inputTokens: Math.max(0, a.inputTokens + sign * b.inputTokens),
  outputTokens: Math.max(0, a.outputTokens + sign * b.outputTokens),
});

/** Reads only what was written since `cursor`, so that a hook costs the same however long the conversation. */
export function readUsage(file: string | undefined, cursor?: TranscriptCursor): TranscriptCursor {
  const { lines, end } = linesSince(file, cursor?.offset ?? 0, MAX_READ_BYTES);
  const entries = entriesWith<Entry>(lines, (line) => TELLING_LINE.test(line));
  return entries.reduce(take, { totals: NO_TOKENS, ...cursor, offset: end });
}

function take(cursor: TranscriptCursor, entry: Entry): TranscriptCursor {
  const { type, message, payload, totalCostUSD } = entry;
  const failure = entry.isApiErrorMessage ? message?.content?.[0]?.text : payload?.error?.message;
  if (typeof failure === 'string') return { ...cursor, failure: cleanProse(failure, LIMITS.proseChars) };
  if (type === 'cost-state' && typeof totalCostUSD === 'number') return { ...cursor, costUsd: totalCostUSD };
  if (payload?.info?.total_token_usage) return { ...cursor, totals: tokensOf(payload.info.total_token_usage) };
  if (type !== 'assistant' || !message?.usage) return cursor;
  const tokens = tokensOf(message.usage);
  const counted = message.id && cursor.lastMessage?.id === message.id ? cursor.lastMessage : NO_TOKENS;
  const totals = addTokens(addTokens(cursor.totals, tokens), counted, -1);
  return { ...cursor, totals, lastMessage: { id: message.id ?? '', ...tokens }, failure: undefined };
}

function tokensOf(usage: Usage): Tokens {
  const count = (name: string): number => (Number.isSafeInteger(usage[name]) ? Number(usage[name]) : 0);
  return {
    inputTokens: count('input_tokens') + count('cache_creation_input_tokens') + count('cache_read_input_tokens'),
    outputTokens: count('output_tokens'),
  };
}
