import { z } from 'zod';
import { count, inRun, shortName } from './fields.ts';

const MOST_MODELS = 100;

const dollars = z.number().min(0).max(1e9);

const modelUsage = z.object({
  model: shortName,
  /** Includes the tokens that were read from the cache or written to it. */
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count.optional(),
  cacheWriteTokens: count.optional(),
  /** The part of `cacheWriteTokens` that is kept for an hour, which costs more. */
  cacheWrite1hTokens: count.optional(),
  /** Each of these requests had more input tokens than this. Some models charge more for a long request. */
  requestsOver: count.optional(),
});

export const sentUsage = z.object({
  ...inRun,
  inputTokens: count.optional(),
  outputTokens: count.optional(),
  costUsd: dollars.optional(),
  models: z.array(modelUsage).max(MOST_MODELS).optional(),
});

/** Prices change, so the estimate is fixed when the event is appended. */
export const storedUsage = sentUsage.extend({
  estimate: z.object({ usd: z.number().optional(), incomplete: z.boolean().optional() }).optional(),
});

export type ModelUsage = z.infer<typeof modelUsage>;
export type StoredUsage = z.infer<typeof storedUsage>;
