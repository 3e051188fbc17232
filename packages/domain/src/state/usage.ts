import type { Usage } from './run.ts';

export const toMillionths = (figure: number): number => Math.round(figure * 1e6) / 1e6;

const plus = (one: number | undefined, other: number | undefined): number | undefined =>
  (one ?? other) === undefined ? undefined : Math.max(0, toMillionths((one ?? 0) + (other ?? 0)));

/** A figure that neither has stays unknown. */
export const addUsage = (one: Usage, other: Usage): Usage => ({
  inputTokens: plus(one.inputTokens, other.inputTokens),
  outputTokens: plus(one.outputTokens, other.outputTokens),
  costUsd: plus(one.costUsd, other.costUsd),
});
