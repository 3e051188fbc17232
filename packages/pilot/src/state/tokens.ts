/** `inputTokens` includes cached tokens, for every client. */
export interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

/** How far a transcript has been read, and what it has said. Only differences between totals mean anything. */
export interface TranscriptCursor {
  offset: number;
  totals: Tokens;
  /** For a transcript that repeats a message on several lines, each with its usage so far. */
  lastMessage?: Tokens & { id: string };
  /** The whole conversation's cost, where the client writes one as it exits. */
  costUsd?: number;
  /** The API error that ended the newest request. */
  failure?: string;
}

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0 };

export const addTokens = (a: Tokens, b: Tokens, sign: 1 | -1 = 1): Tokens => ({
  inputTokens: Math.max(0, a.inputTokens + sign * b.inputTokens),
  outputTokens: Math.max(0, a.outputTokens + sign * b.outputTokens),
});
