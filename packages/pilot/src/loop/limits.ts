import type { AgentConfig } from '@muster/domain';
import type { Usage } from '../sdk-types/api.ts';

const FIGURES = ['inputTokens', 'outputTokens', 'costUsd'] as const;

/** A figure that neither side has stays absent: unknown is not zero. */
export function addUsage(before: Usage, more: Usage): Usage {
  const known = FIGURES.filter((figure) => before[figure] !== undefined || more[figure] !== undefined);
  return Object.fromEntries(known.map((figure) => [figure, (before[figure] ?? 0) + (more[figure] ?? 0)]));
}

/** Why the run may spend no more, if it may not. */
export function limitReached(usage: Usage, { maxCostUsd, maxTokens }: AgentConfig): string | undefined {
  const { costUsd = 0, inputTokens = 0, outputTokens = 0 } = usage;
  if (maxCostUsd !== undefined && costUsd >= maxCostUsd) {
    return `maxCostUsd reached: the run cost $${Number(costUsd.toFixed(4))} of $${maxCostUsd}.`;
  }
  if (maxTokens !== undefined && inputTokens + outputTokens >= maxTokens) {
    return `maxTokens reached: the run used ${inputTokens + outputTokens} of ${maxTokens}.`;
  }
  return undefined;
}
