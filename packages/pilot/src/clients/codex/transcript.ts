import { addTokens, modelTokens, requestTokens, type TokenCounts } from '../../state/tokens.ts';
import { lastEntry, tokenCount, transcriptReader, withFailure } from '../common/transcript.ts';

type TokenUsage = Record<string, unknown>;

interface Entry {
  type?: string;
  payload?: {
    type?: string;
    model?: unknown;
    item?: { id?: string; exit_code?: unknown };
    info?: { total_token_usage?: TokenUsage; last_token_usage?: TokenUsage };
    error?: { message?: unknown };
  };
}

const countsOf = (usage: TokenUsage): TokenCounts => ({
  inputTokens: tokenCount(usage.input_tokens),
  outputTokens: tokenCount(usage.output_tokens),
  cacheReadTokens: tokenCount(usage.cached_input_tokens),
  cacheWriteTokens: tokenCount(usage.cache_write_input_tokens),
});

const MARKER = /"(?:token_count|task_complete|turn_context)"/;

export const readTranscript = transcriptReader<Entry>(MARKER, (cursor, { type, payload }) => {
  if (type === 'turn_context' && typeof payload?.model === 'string') return { ...cursor, model: payload.model };
  if (typeof payload?.error?.message === 'string') return withFailure(cursor, payload.error.message);
  const { total_token_usage: total, last_token_usage: last } = payload?.info ?? {};
  if (!total) return cursor;
  const [lastTotal, before] = [modelTokens(undefined, countsOf(total)), cursor.lastTotal ?? cursor.totals];
  // The line is repeated whenever the rate limits change.
  if (lastTotal.inputTokens === before.inputTokens && lastTotal.outputTokens === before.outputTokens) return cursor;
  const request = last ? requestTokens(cursor.model, countsOf(last)) : addTokens(lastTotal, before, -1);
  return { ...cursor, lastTotal, totals: addTokens(cursor.totals, request) };
});

/** Codex's hooks give no exit code, but its transcript has it by then, usually in the last few lines. */
export function exitCodeInTranscript(transcript: string | undefined, toolUseId: string): number | undefined {
  const endsCall = ({ payload }: Entry): boolean =>
    payload?.type === 'item_completed' && payload.item?.id === toolUseId;
  const code = lastEntry(transcript, toolUseId, endsCall)?.payload?.item?.exit_code;
  return typeof code === 'number' ? code : undefined;
}
