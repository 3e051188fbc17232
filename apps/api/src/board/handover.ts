import { type AgentState, unfinishedWorkOf, type Verdict } from '@muster/domain';
import { queuedGoals } from '../tools/orders/calling-off.ts';
import type { Movable } from './replies.ts';

/** The runs that a handover would take from an agent: its unfinished work, then the goals in its inbox. */
export function movableRuns(state: AgentState): string[] {
  const unfinished = unfinishedWorkOf(state);
  return [...(unfinished ? [unfinished.runId] : []), ...queuedGoals(state.core)];
}

/** Work is taken only from an agent that is not at it. */
export function movableOf(state: AgentState, { activity }: Verdict): Movable | undefined {
  const [runId] = movableRuns(state);
  if (runId === undefined || state.core.closed || (state.core.open && activity !== 'stalled')) return undefined;
  const unfinished = unfinishedWorkOf(state);
  return {
    runId,
    unfinished: unfinished && (unfinished.item?.key ?? `run ${runId}`),
    goals: queuedGoals(state.core).length,
  };
}
