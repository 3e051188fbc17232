import {
  type Database,
  type FactRef,
  type Recall,
  readGoalOrders,
  readGoals,
  recallAgents,
  rosterAt,
} from '@muster/db';
import { type Fact, factKey, type Listing, OWNER, type PendingOrder, TeamItems } from '@muster/domain';
import { pastMoment } from '../past/past-moment.ts';
import { type PastQuery, under } from '../past/past-team.ts';
import { idsOf } from '../reading/members.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { asQueuedWork, type QueuedWork } from './queued-work.ts';
import type { TeamWork } from './team-work.ts';

const LISTING = factKey('listing', '');

async function unbegunGoals(
  db: Database,
  workspaceId: number,
  instanceId: string,
  pending: PendingOrder[],
): Promise<QueuedWork[]> {
  const queuedAt = new Map(pending.flatMap(({ runId, workKey, at }) => (runId && workKey ? [[runId, at]] : [])));
  if (queuedAt.size === 0) return [];
  const orders = await readGoalOrders(db, workspaceId, instanceId, [...queuedAt.keys()]);
  return orders.map(({ position, order: { runId = '', workItem, repo } }) => {
    const { key = runId, title } = workItem ?? {};
    return { runId, key, title, repo, instanceId, position, queuedAt: queuedAt.get(runId) ?? 0 };
  });
}

/** A team's work at a past moment. Only the listings are kept; the few agents that a page shows are replayed again. */
export function readPastWork<Result>(
  { db, id: workspaceId, lanes }: Workspace,
  { asOf, leadId, signal }: PastQuery,
  read: (work: TeamWork, goals: QueuedWork[]) => Promise<Result>,
): Promise<Result> {
  return lanes.slowRead(async () => {
    const moment = await pastMoment(db, workspaceId, asOf);
    const roster = await rosterAt(db, workspaceId, moment.position);
    const agents = leadId === undefined ? roster : under(leadId, roster);
    const replay = (ids: string[], keys: Recall['keys']): ReturnType<typeof recallAgents> =>
      recallAgents(db, workspaceId, ids, { upTo: moment.position, keys, signal });
    const listings: Parameters<TeamItems['take']>[0] = [];
    const goals: QueuedWork[] = [];
    for await (const [instanceId, { facts, state }] of replay(idsOf(agents), () => [LISTING])) {
      for (const [key, fact] of facts)
        if (fact && key.startsWith(LISTING)) listings.push({ ...(fact as Listing), instanceId });
      goals.push(...(await unbegunGoals(db, workspaceId, instanceId, state.core.pending)));
    }
    const leads = new Set([leadId ?? OWNER, ...idsOf(agents)]);
    const waiting = await readGoals(db, workspaceId, OWNER, { waitingAt: moment.position });
    const backlog = waiting.filter((goal) => leads.has(goal.leadId)).map(asQueuedWork);
    const items = new TeamItems();
    items.take(listings);

    async function readFacts<Found extends Fact>(refs: FactRef[]): Promise<(Found | null)[]> {
      const found: (Found | null)[] = refs.map(() => null);
      const keysOf = (id: string): string[] => refs.flatMap(({ instanceId, key }) => (instanceId === id ? key : []));
      for await (const [instanceId, { facts }] of replay([...new Set(idsOf(refs))], keysOf))
        for (const [index, ref] of refs.entries())
          if (ref.instanceId === instanceId) found[index] = (facts.get(ref.key) ?? null) as Found | null;
      return found;
    }
    return read({ db, workspaceId, moment, agents, items, readFacts }, [...goals, ...backlog]);
  });
}
