import type { QueuedGoal } from './events.ts';
import { type ItemRef, itemOf, mayBeSameItem } from './queues.ts';

/** The part of a goal that ties it to others. */
export type GoalLinks = Pick<QueuedGoal, 'repo' | 'needs'> & { key?: string };

export const needsOf = ({ needs = [], repo }: GoalLinks): ItemRef[] => needs.map((need) => itemOf(need, repo));

/** Finds the goals that wait for an item. */
function dependentsAmong<Goal extends GoalLinks>(goals: Goal[]): (item: ItemRef) => Goal[] {
  const byKey = new Map<string, { need: ItemRef; goal: Goal }[]>();
  for (const goal of goals) {
    for (const need of needsOf(goal)) {
      if (!byKey.has(need.key)) byKey.set(need.key, []);
      byKey.get(need.key)?.push({ need, goal });
    }
  }
  return (item) => (byKey.get(item.key) ?? []).flatMap(({ need, goal }) => (mayBeSameItem(need, item) ? goal : []));
}

/** These goals and all that wait for them, however indirectly, each with the goal through which it was reached. */
export function withDependents<Goal extends GoalLinks>(first: Goal[], goals: Goal[]): Map<Goal, Goal | undefined> {
  const dependentsOf = dependentsAmong(goals);
  const reached = new Map<Goal, Goal | undefined>(first.map((goal) => [goal, undefined]));
  for (const goal of reached.keys()) {
    if (goal.key === undefined) continue;
    for (const next of dependentsOf(itemOf(goal.key, goal.repo))) if (!reached.has(next)) reached.set(next, goal);
  }
  return reached;
}

/** The keys around the circle that a new goal would close, each waiting for the next, or nothing. */
export function findCycle(goal: GoalLinks, held: GoalLinks[]): string[] | undefined {
  const needs = needsOf(goal);
  const reached = withDependents([goal], held);
  const isNeeded = ({ key, repo }: GoalLinks): boolean =>
    key !== undefined && needs.some((need) => mayBeSameItem(need, itemOf(key, repo)));
  const keys = [goal.key ?? ''];
  for (let link = [...reached.keys()].find(isNeeded); link; link = reached.get(link)) keys.push(link.key ?? '');
  return keys.length > 1 ? keys : undefined;
}
