import { countWaitingGoals, readDependents, readGoals } from '@muster/db';
import { findCycle, itemOf, LIMITS, type QueuedGoal, Refusal, type Warning } from '@muster/domain';
import type { ToolCall } from '../tool.ts';
import { orderTarget, REPEATED, shortenedWarnings } from './issue-order.ts';

const SHOWN_LINKS = 8;

function cycleRefusal(keys: string[]): Refusal {
  const shown = keys.length > SHOWN_LINKS ? [...keys.slice(0, SHOWN_LINKS - 2), '…', ...keys.slice(-1)] : keys;
  const circle = shown.join(' waits for ');
  return new Refusal('dependency_cycle', `after would make a cycle, so no goal in it could begin: ${circle}.`, {
    field: 'after',
  });
}

/** Puts a goal in the caller's backlog, once for each idempotency key. */
export async function queueGoal(call: ToolCall, goal: QueuedGoal): Promise<{ runId: string; warnings: Warning[] }> {
  const { workspace, leadId } = call;
  const { runId, idempotencyKey, repo, needs, workItem } = goal;
  const isFull = (await countWaitingGoals(workspace.db, workspace.id)) >= LIMITS.waitingGoals;
  return workspace.appender.command(async (locked, record) => {
    const sameKey = idempotencyKey ? await readGoals(locked, workspace.id, leadId, { idempotencyKey }) : [];
    const earlier = sameKey.find((each) => each.for === goal.for && each.repo === repo);
    if (earlier) return { runId: earlier.runId, warnings: [REPEATED] };
    if (isFull) {
      const remedy = 'let Pilots work some off, or withdraw some with stop_work';
      throw new Refusal('backlog_full', `${LIMITS.waitingGoals} goals wait, the most allowed; ${remedy}.`);
    }
    if (goal.for !== undefined) await orderTarget(locked, call, goal.for);
    if (needs && workItem) {
      const dependents = await readDependents(locked, workspace.id, leadId, itemOf(workItem.key).key);
      const cycle = findCycle({ key: workItem.key, repo, needs }, dependents);
      if (cycle) throw cycleRefusal(cycle);
    }
    await record(leadId, { type: 'goal.queued', data: goal });
    return { runId, warnings: shortenedWarnings(goal.objective) };
  });
}
