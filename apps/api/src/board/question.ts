import { type AgentState, needsHuman, questionToLead } from '@muster/domain';
import type { Question } from './replies.ts';

/** What the agent waits to be told: what it asked its Lead, the question of a paused run, or why its last run ended needing a person. */
export function questionOf(state: AgentState): Question | undefined {
  const { core, runs } = state;
  const asked = questionToLead(state);
  if (asked) return { askedAt: asked.at, runId: asked.runId, text: asked.text };
  const { open, lastRunEndedAt = 0 } = core;
  if (open?.pause?.reason === 'question')
    return { askedAt: open.pause.at, runId: open.runId, text: open.pause.question ?? 'It did not say what it asks.' };
  const [last] = runs.recent;
  if (open || !last || !needsHuman(state)) return undefined;
  const reasons = new Set([last.stopReason, last.summary].filter(Boolean));
  return { askedAt: lastRunEndedAt, runId: last.runId, text: [...reasons].join('\n') || 'It did not say why.' };
}
