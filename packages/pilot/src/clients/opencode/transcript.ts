import { addTokens, requestTokens, type Tokens } from '../../state/tokens.ts';
import { asRecord } from '../../system/loose-json.ts';
import { tokenCount, transcriptReader } from '../common/transcript.ts';

/** One request, as the plugin writes it down and as the engine's stream gives it. */
export interface Request {
  modelID?: unknown;
  tokens?: unknown;
  cost?: unknown;
}

/** OpenCode counts cached input and reasoning apart. */
export function tokensOf({ modelID, tokens }: Request): Tokens {
  const { input, output, reasoning, cache } = asRecord(tokens);
  const [cacheReadTokens, cacheWriteTokens] = [tokenCount(asRecord(cache).read), tokenCount(asRecord(cache).write)];
  return requestTokens(modelID, {
    inputTokens: tokenCount(input) + cacheReadTokens + cacheWriteTokens,
    outputTokens: tokenCount(output) + tokenCount(reasoning),
    cacheReadTokens,
    cacheWriteTokens,
  });
}

/** It gives a cost of 0 for a model whose price it does not know. */
export const withCost = (before: number | undefined, { cost }: Request): number | undefined =>
  typeof cost === 'number' && cost > 0 ? (before ?? 0) + cost : before;

export const readTranscript = transcriptReader<Request>(/"tokens"/, (cursor, request) => ({
  ...cursor,
  totals: addTokens(cursor.totals, tokensOf(request)),
  costUsd: withCost(cursor.costUsd, request),
}));
