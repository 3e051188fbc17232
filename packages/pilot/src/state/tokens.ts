import type { ModelUsage } from '@muster/domain';

/** `inputTokens` includes cached tokens, for every client. */
export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  /** The shares whose model is known. The server prices these. */
  models?: ModelUsage[];
}

export type TokenCounts = Omit<ModelUsage, 'model' | 'requestsOver'>;

/** How far a transcript has been read, and what it has said. Only differences between totals mean anything. */
export interface TranscriptCursor {
  offset: number;
  totals: Tokens;
  /** For a transcript that repeats a message on several lines, each with its usage so far. */
  lastMessage?: Tokens & { id: string };
  /** For a transcript that repeats its own running total. */
  lastTotal?: Tokens;
  /** For a transcript that names the model apart from the usage. */
  model?: string;
  /** The whole conversation's cost, where the client writes one as it exits. */
  costUsd?: number;
  /** The API error that ended the newest request. */
  failure?: string;
  /** The transcripts of the newest sub-agents by their files, and what all of its sub-agents have used. */
  subagents?: { cursors: Record<string, TranscriptCursor>; totals: Tokens };
}

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0 };

const COUNTS = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'cacheWrite1hTokens'] as const;
/** The sizes past which some model charges more for the whole of a request, largest first. */
const LONG_REQUESTS = [512_000, 272_000, 256_000, 200_000, 128_000, 100_000];
const LONGEST_MODEL_NAME = 128;

/** What several requests to one model used. With no model's name, the tokens count and have no price. */
export function modelTokens(model: unknown, counts: TokenCounts, requestsOver?: number): Tokens {
  const { inputTokens, outputTokens } = counts;
  if (typeof model !== 'string' || !model.trim() || model.length > LONGEST_MODEL_NAME)
    return { inputTokens, outputTokens };
  return addTokens(NO_TOKENS, { inputTokens, outputTokens, models: [{ model, requestsOver, ...counts }] });
}

/** What one request used. Prefer it to `modelTokens`, since the size of a request can change its price. */
export function requestTokens(model: unknown, counts: TokenCounts): Tokens {
  return modelTokens(
    model,
    counts,
    LONG_REQUESTS.find((size) => counts.inputTokens > size),
  );
}

export function addTokens(a: Tokens, b: Tokens, sign: 1 | -1 = 1): Tokens {
  const rows = new Map<string, ModelUsage>();
  const add = ({ model, requestsOver, ...counts }: ModelUsage, times: number): void => {
    const key = `${requestsOver} ${model}`;
    const row = rows.get(key) ?? { model, ...(requestsOver && { requestsOver }), inputTokens: 0, outputTokens: 0 };
    for (const name of COUNTS) if (counts[name]) row[name] = Math.max(0, (row[name] ?? 0) + times * counts[name]);
    rows.set(key, row);
  };
  for (const row of a.models ?? []) add(row, 1);
  for (const row of b.models ?? []) add(row, sign);
  const models = [...rows.values()].filter((row) => row.inputTokens + row.outputTokens > 0);
  return {
    inputTokens: Math.max(0, a.inputTokens + sign * b.inputTokens),
    outputTokens: Math.max(0, a.outputTokens + sign * b.outputTokens),
    ...(models.length > 0 && { models }),
  };
}

export const sumTokens = (shares: Tokens[]): Tokens => shares.reduce((sum, share) => addTokens(sum, share), NO_TOKENS);

/** All that a conversation has used, with its sub-agents. */
export const tokensSoFar = (cursor: TranscriptCursor | undefined): Tokens =>
  addTokens(cursor?.totals ?? NO_TOKENS, cursor?.subagents?.totals ?? NO_TOKENS);
