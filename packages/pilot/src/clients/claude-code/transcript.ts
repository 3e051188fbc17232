import { requestTokens, sumTokens, type Tokens } from '../../state/tokens.ts';
import { asRecord, asRecords } from '../../system/loose-json.ts';
import type { Heard } from '../common/client.ts';
import { tokenCount, transcriptReader, withFailure, withMessage } from '../common/transcript.ts';

/** The usage of one message, as the transcript and the engine's stream both give it. */
export type MessageUsage = Record<string, unknown>;

interface Entry {
  type?: string;
  totalCostUSD?: unknown;
  isApiErrorMessage?: boolean;
  message?: { id?: string; model?: unknown; usage?: MessageUsage; content?: { text?: string }[] };
}

function tokensOfRequest(model: unknown, usage: MessageUsage): Tokens {
  const cacheReadTokens = tokenCount(usage.cache_read_input_tokens);
  const cacheWriteTokens = tokenCount(usage.cache_creation_input_tokens);
  return requestTokens(model, {
    inputTokens: tokenCount(usage.input_tokens) + cacheReadTokens + cacheWriteTokens,
    outputTokens: tokenCount(usage.output_tokens),
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: tokenCount(asRecord(usage.cache_creation).ephemeral_1h_input_tokens),
  });
}

/** A model may consult another in mid-message, whose tokens the message's own figures leave out. */
export function tokensOf(usage: MessageUsage, model?: unknown): Tokens {
  const advice = asRecords(usage.iterations).filter(({ type }) => type === 'advisor_message');
  return sumTokens([tokensOfRequest(model, usage), ...advice.map((each) => tokensOfRequest(each.model, each))]);
}

export const readTranscript = transcriptReader<Entry>(/"(?:usage|cost-state|isApiErrorMessage)"/, (cursor, entry) => {
  const { type, message, totalCostUSD } = entry;
  const failure = entry.isApiErrorMessage && message?.content?.[0]?.text;
  if (typeof failure === 'string') return withFailure(cursor, failure);
  if (type === 'cost-state' && typeof totalCostUSD === 'number') return { ...cursor, costUsd: totalCostUSD };
  if (type !== 'assistant' || !message?.usage) return cursor;
  // Each block of a message has a line of its own, with the message's usage so far.
  return withMessage(cursor, message.id, tokensOf(message.usage, message.model));
});

/** Only a sub-agent's last hook names its transcript, which is too late for a limit. */
export function subagentTranscriptOf({ signal: { subagentId }, transcript }: Heard): string | undefined {
  return subagentId && transcript && `${transcript.replace(/\.jsonl$/, '')}/subagents/agent-${subagentId}.jsonl`;
}
