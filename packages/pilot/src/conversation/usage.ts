import type { AgentConfig } from '@muster/domain';
import type { Usage } from '../sdk-types/api.ts';
import { addTokens, NO_TOKENS, tokensSoFar } from '../state/tokens.ts';
import type { Step } from './step.ts';

/** Charges the newest run all that has been used since it began. That includes what a transcript shows only after its end. */
export function reportUsage(step: Step): void {
  const { conversation, evidence } = step;
  const { run } = conversation;
  if (evidence.transcript) conversation.transcript = evidence.transcript;
  if (!run) return;
  const tokens = addTokens(tokensSoFar(conversation.transcript), run.tokensBefore, -1);
  if (JSON.stringify(tokens) === JSON.stringify(run.tokens ?? NO_TOKENS)) return;
  run.tokens = tokens;
  step.emit('usage.reported', { runId: run.id, ...tokens });
}

/** A transcript gives a cost only as the client exits, for the whole conversation. Shared by several runs, it is not guessed at. */
export function reportCost(step: Step): void {
  const { run, cost, transcript } = step.conversation;
  const usd = transcript?.costUsd;
  if (usd === undefined || usd === cost?.usd) return;
  if (run && cost?.runsSince === 1 && usd > cost.usd) {
    step.emit('usage.reported', { runId: run.id, ...run.tokens, costUsd: Number((usd - cost.usd).toFixed(6)) });
  }
  step.conversation.cost = { usd, runsSince: 0 };
}

/** Why a run may spend no more, if it may not. */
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
