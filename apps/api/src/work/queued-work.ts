import { type BacklogGoal, readUnbegunGoals } from '@muster/db';
import { type AgentListing, itemIdOf, itemOf, sumListings, type TeamItem, type TeamItems } from '@muster/domain';
import { clip, type Wait, type WholeItem, wholeSeconds } from '@muster/payload';
import { readBacklog } from '../reading/backlog.ts';
import type { Reading } from '../reading/read-current.ts';
import { indexByItem } from '../reading/standings.ts';

const TITLE_BYTES = 120;
const MOST_NEEDS = 10;

/** A goal that has not begun, in a backlog or in an inbox. */
export interface QueuedWork extends Partial<Wait> {
  runId: string;
  /** That of its item. A goal in a backlog that has none goes by its run id. */
  key: string;
  repo?: string;
  title?: string;
  /** The agent that it is for. */
  instanceId?: string;
  position: number;
  queuedAt: number;
}

export function asQueuedWork(goal: BacklogGoal): QueuedWork {
  const { runId, key = runId, repo, title = goal.objective, position, queuedAt } = goal;
  return { runId, key, repo, title, instanceId: goal.for, position, queuedAt };
}

export async function readQueuedWork(reading: Reading, leadId: string): Promise<QueuedWork[]> {
  const { db, scope } = reading;
  const waiting = (await readBacklog(reading, leadId)).map(({ goal, ...wait }) => ({ ...asQueuedWork(goal), ...wait }));
  return [...(await readUnbegunGoals(db, scope.workspaceId, leadId, scope.checkpoint)), ...waiting];
}

/** The items as they stand with these goals waiting for them, and the goal that each waits as. */
export function queuedItems(
  worked: TeamItems,
  goals: QueuedWork[],
): { items: TeamItem[]; goalOf: Map<string, QueuedWork> } {
  const goalOf = new Map<string, QueuedWork>();
  const items: TeamItem[] = [];
  for (const goal of goals) {
    const { instanceId = '', position, queuedAt } = goal;
    const ref = itemOf(goal.key, goal.repo);
    const [known] = indexByItem(worked.keyed(ref.key))(ref);
    const { id, key, repo } = known ?? { ...ref, id: itemIdOf(ref) };
    if (goalOf.has(id) || known?.state === 'running') continue;
    const times = { position, stateAt: queuedAt, statePosition: position, partsAt: 0, partsPosition: 0 };
    const own = known?.listings.find((listing) => listing.instanceId === instanceId);
    const queued: AgentListing = { id, key, repo, instanceId, parts: [], ...times, ...own, position, state: 'queued' };
    const others = known?.listings.filter((listing) => listing !== own) ?? [];
    items.push(sumListings([queued, ...others]) as TeamItem);
    goalOf.set(id, goal);
  }
  return { items, goalOf };
}

/** Adds to an item what its goal says. An item that nobody has begun has nothing else. */
export function showGoal(item: WholeItem, goal: QueuedWork, agent: string | undefined): WholeItem {
  const { runId, reason, waitingFor, noPilot } = goal;
  return {
    ...item,
    title: item.title ?? clip(goal.title, TITLE_BYTES),
    agents: agent === undefined || item.agents.includes(agent) ? item.agents : [agent, ...item.agents],
    runId,
    reason,
    waitingFor: waitingFor?.slice(0, MOST_NEEDS),
    waitingForOmitted: Math.max(0, (waitingFor?.length ?? 0) - MOST_NEEDS) || undefined,
    noPilot,
    updatedAt: [item.updatedAt, wholeSeconds(goal.queuedAt)].sort().at(-1) as string,
  };
}
