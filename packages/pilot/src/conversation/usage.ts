import { addTokens, NO_TOKENS } from '../state/tokens.ts';
import type { Step } from './step.ts';

/** Charges the open run what the transcript has gained since it began, and what its finished sub-agents used. */
export function reportUsage(step: Step): void {
  const { signal, conversation, evidence, openRun: run } = step;
  if (evidence.transcript) conversation.transcript = evidence.transcript;
  if (!run) return;
  if (signal.subagentId && evidence.subagentTokens) {
    run.subagentTokens = { ...run.subagentTokens, [signal.subagentId]: evidence.subagentTokens };
  }
  const own = addTokens(conversation.transcript?.totals ?? NO_TOKENS, run.tokensBefore, -1);
  const tokens = Object.values(run.subagentTokens ?? {}).reduce((sum, share) => addTokens(sum, share), own);
  if (JSON.stringify(tokens) === JSON.stringify(run.tokens ?? NO_TOKENS)) return;
  run.tokens = tokens;
  step.emit('usage.reported', tokens);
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
