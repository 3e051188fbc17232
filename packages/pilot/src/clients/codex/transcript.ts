import { entriesWith, linesSince, tokenCount, transcriptReader, withFailure } from '../common/transcript.ts';

interface Entry {
  payload?: {
    type?: string;
    item?: { id?: string; exit_code?: unknown };
    info?: { total_token_usage?: { input_tokens?: unknown; output_tokens?: unknown } };
    error?: { message?: unknown };
  };
}

export const readTranscript = transcriptReader<Entry>(/"(?:token_count|task_complete)"/, (cursor, { payload }) => {
  if (typeof payload?.error?.message === 'string') return withFailure(cursor, payload.error.message);
  const usage = payload?.info?.total_token_usage;
  if (!usage) return cursor;
  return {
    ...cursor,
    totals: { inputTokens: tokenCount(usage.input_tokens), outputTokens: tokenCount(usage.output_tokens) },
  };
});

/** Codex's hooks give no exit code, but its transcript has it by then, usually in the last few lines. */
export function exitCodeInTranscript(transcript: string | undefined, toolUseId: string): number | undefined {
  for (const maxBytes of [64 * 1024, 4 * 1024 * 1024]) {
    const { lines } = linesSince(transcript, 0, maxBytes);
    const code = entriesWith<Entry>(lines, (line) => line.includes(toolUseId)).find(
      ({ payload }) => payload?.type === 'item_completed' && payload.item?.id === toolUseId,
    )?.payload?.item?.exit_code;
    if (typeof code === 'number') return code;
  }
  return undefined;
}
