import { KEPT } from './kept.ts';
import type { Usage } from './run.ts';

/** `inputTokens` includes the cached ones. */
export interface ModelTokens {
  model: string;
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
}

export const toMillionths = (figure: number): number => Math.round(figure * 1e6) / 1e6;

const plus = (one: number | undefined, other: number | undefined): number | undefined =>
  (one ?? other) === undefined ? undefined : Math.max(0, toMillionths((one ?? 0) + (other ?? 0)));

/** A figure that neither has stays unknown. */
export const addUsage = (one: Usage, other: Usage): Usage => ({
  inputTokens: plus(one.inputTokens, other.inputTokens),
  outputTokens: plus(one.outputTokens, other.outputTokens),
  costUsd: plus(one.costUsd, other.costUsd),
});

/** Joins the counts of each model, by default by adding them. Only the first few models are kept. */
export function joinModels(
  rows: (ModelTokens[] | undefined)[],
  join = (one: number, other: number): number => Math.min(one + other, Number.MAX_SAFE_INTEGER),
): ModelTokens[] | undefined {
  const byModel = new Map<string, ModelTokens>();
  for (const row of rows.flatMap((each) => each ?? [])) {
    const known = byModel.get(row.model);
    const count = (name: Exclude<keyof ModelTokens, 'model'>): number =>
      known ? join(known[name] ?? 0, row[name] ?? 0) : (row[name] ?? 0);
    byModel.set(row.model, {
      model: row.model,
      inputTokens: count('inputTokens'),
      outputTokens: count('outputTokens'),
      cacheReadTokens: count('cacheReadTokens') || undefined,
      cacheWriteTokens: count('cacheWriteTokens') || undefined,
    });
  }
  return byModel.size > 0 ? [...byModel.values()].slice(0, KEPT.ofItem) : undefined;
}
