import { addTokens, NO_TOKENS, readUsage } from '../clients/claude-code/transcript.ts';
import type { Step } from './step.ts';

/** Charges the open run what the transcript has gained since it began, and what its finished sub-agents used. */
export function reportUsage(step: Step): void {
  const { hook, conversation, openRun: run } = step;
  // A sub-agent's hook may name its own transcript.
  if (!hook.agentId) conversation.transcript = readUsage(hook.transcript, conversation.transcript);
  if (!run) return;
  if (hook.client === 'claude-code' && hook.agentId && hook.agentTranscript) {
    run.subagentTokens = { ...run.subagentTokens, [hook.agentId]: readUsage(hook.agentTranscript).totals };
  }
  const own = addTokens(conversation.transcript?.totals ?? NO_TOKENS, run.tokensBefore, -1);
  const tokens = Object.values(run.subagentTokens ?? {}).reduce((sum, share) => addTokens(sum, share), own);
  if (JSON.stringify(tokens) === JSON.stringify(run.tokens ?? NO_TOKENS)) return;
  run.tokens = tokens;
  step.emit('usage.reported', tokens);
}

/** Claude Code gives a cost only as it exits, for the whole conversation. Shared by several runs, it is not guessed at. */
export function reportCost(step: Step): void {
  const { run, cost, transcript } = step.conversation;
  const usd = transcript?.costUsd;
  if (usd === undefined || usd === cost?.usd) return;
  if (run && cost?.runsSince === 1 && usd > cost.usd) {
    step.emit('usage.reported', { runId: run.id, ...run.tokens, costUsd: Number((usd - cost.usd).toFixed(6)) });
  }
  step.conversation.cost = { usd, runsSince: 0 };
}
