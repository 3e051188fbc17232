import { addTokens, requestTokens } from '../../state/tokens.ts';
import { tokenCount, transcriptReader, withFailure } from '../common/transcript.ts';

interface Entry {
  systemPayload?: { uiEvent?: Record<string, unknown> };
}

/** These entries cover every request, those of sub-agents too, which the messages' own figures leave out. */
export const readTranscript = transcriptReader<Entry>(/"qwen-code\.api_(?:response|error)"/, (cursor, entry) => {
  const event = entry.systemPayload?.uiEvent ?? {};
  const { 'event.name': name, error_message: failure } = event;
  if (name === 'qwen-code.api_error' && typeof failure === 'string') return withFailure(cursor, failure);
  if (name !== 'qwen-code.api_response') return cursor;
  const inputTokens = tokenCount(event.input_token_count);
  const tokens = requestTokens(event.model, {
    inputTokens,
    // Some providers count thoughts as output, and some only in the total.
    outputTokens: Math.max(tokenCount(event.output_token_count), tokenCount(event.total_token_count) - inputTokens),
    cacheReadTokens: tokenCount(event.cached_content_token_count),
  });
  return { ...cursor, totals: addTokens(cursor.totals, tokens), failure: undefined };
});
