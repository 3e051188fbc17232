import { addTokens, NO_TOKENS, type Tokens } from '../../state/tokens.ts';
import { tokenCount, transcriptReader, withFailure } from '../common/transcript.ts';

/** The usage of one message, as the transcript and the engine's stream both give it. */
export type MessageUsage = Record<string, unknown>;

interface Entry {
  type?: string;
  totalCostUSD?: unknown;
  isApiErrorMessage?: boolean;
  message?: { id?: string; usage?: MessageUsage; content?: { text?: string }[] };
}

export const tokensOf = (usage: MessageUsage): Tokens => ({
  inputTokens:
    tokenCount(usage.input_tokens) +
    tokenCount(usage.cache_creation_input_tokens) +
    tokenCount(usage.cache_read_input_tokens),
  outputTokens: tokenCount(usage.output_tokens),
});

export const readTranscript = transcriptReader<Entry>(/"(?:usage|cost-state|isApiErrorMessage)"/, (cursor, entry) => {
  const { type, message, totalCostUSD } = entry;
  const failure = entry.isApiErrorMessage && message?.content?.[0]?.text;
  if (typeof failure === 'string') return withFailure(cursor, failure);
  if (type === 'cost-state' && typeof totalCostUSD === 'number') return { ...cursor, costUsd: totalCostUSD };
  if (type !== 'assistant' || !message?.usage) return cursor;
  // Each block of a message has a line of its own, with the message's usage so far.
  const tokens = tokensOf(message.usage);
  const counted = message.id && cursor.lastMessage?.id === message.id ? cursor.lastMessage : NO_TOKENS;
  const totals = addTokens(addTokens(cursor.totals, tokens), counted, -1);
  return { ...cursor, totals, lastMessage: { id: message.id ?? '', ...tokens }, failure: undefined };
});
