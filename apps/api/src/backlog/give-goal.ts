import { hasMovedSince, oldestReadyGoal } from '@muster/db';
import { type AgentState, LIMITS, queueOf, queuesOpenTo } from '@muster/domain';
import { goalOrder } from '../tools/orders/goal-order.ts';
import { readPresent } from '../tools/orders/present-state.ts';
import type { Workspace } from '../workspace/workspaces.ts';

/** An agent that is reading its inbox. */
export interface Taker {
  instanceId: string;
  /** It waits there for an order. */
  waits: boolean;
  /** It wants no goal that another could take. */
  onlyOwn: boolean;
  /** Aborts when it stops reading. */
  gone: AbortSignal;
}

export function queuesOf({ instanceId, waits, onlyOwn }: Taker, state: AgentState): string[] {
  if (state.core.pending.length >= LIMITS.pendingOrders) return [];
  const queues = queuesOpenTo(instanceId, state, waits);
  return onlyOwn ? queues.filter((queue) => queue === queueOf({ for: instanceId })) : queues;
}

/**
 * Moves the oldest goal that an agent can take now into its inbox, and says whether there was one. The goal leaves the
 * backlog in the same commit, with the log locked, so that of any number of APIs only one gives it.
 */
export async function giveGoal(workspace: Workspace, taker: Taker): Promise<boolean> {
  const { instanceId } = taker;
  const offer = await readPresent(workspace, instanceId, async ({ replay: { state }, head }, db) => {
    const queues = queuesOf(taker, state);
    return (await oldestReadyGoal(db, workspace.id, instanceId, queues)) && { state, head, queues };
  });
  if (!offer) return false;
  const { state, head, queues } = offer;
  return workspace.appender.command(async (locked, record) => {
    if (await hasMovedSince(locked, workspace.id, instanceId, head, state.core.open?.runId)) return false;
    const oldest = await oldestReadyGoal(locked, workspace.id, instanceId, queues);
    if (!oldest || taker.gone.aborted) return false;
    const { leadId, goal, after } = oldest;
    await record(instanceId, goalOrder(leadId, goal.runId, { ...goal, after: after ?? undefined }, state));
    await record(leadId, { type: 'goal.given', data: { runId: goal.runId, to: instanceId } });
    return true;
  });
}
