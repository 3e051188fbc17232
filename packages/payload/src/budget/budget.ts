import type { Warning } from '@muster/domain';

export const LEAST_BUDGET = 4000;
export const DEFAULT_CEILING = 24_000;
/** Room for whatever a client wraps around a result. */
const HEADROOM = 4000;

/** The bytes that a reply may take: what the call asks, else the Lead's setting, else the default. */
export function budgetFor(
  ceiling: number,
  asked?: number,
  leadDefault?: number,
): { budget: number; warnings: Warning[] } {
  if (asked !== undefined && asked > ceiling) {
    return {
      budget: ceiling,
      warnings: [{ code: 'max_bytes_lowered', message: `maxBytes was lowered to the ceiling, ${ceiling}.` }],
    };
  }
  return {
    budget: asked ?? Math.min(ceiling, leadDefault ?? Math.max(LEAST_BUDGET, ceiling - HEADROOM)),
    warnings: [],
  };
}
