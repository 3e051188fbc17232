import { factKey, itemOf, OWNER, type Run, type TeamItem } from '@muster/domain';
import { type SharedItem, viewBriefItem } from '@muster/payload';
import { leftByFailedRuns } from '../../reading/left-unfinished.ts';
import type { Reading } from '../../reading/read-current.ts';
import { indexByItem } from '../../reading/standings.ts';
import { readPastWork } from '../../work/past-work.ts';
import { type QueuedWork, queuedItems, readQueuedWork } from '../../work/queued-work.ts';
import { namerFor, readShares } from '../../work/read-items.ts';
import { readTeamWork, type TeamWork } from '../../work/team-work.ts';
import type { ItemRow, Stage } from '../replies.ts';
import type { ViewCall } from '../view.ts';

/** The whole workspace's items at one moment, with the goals that wait among them. */
export interface WorkReading {
  work: TeamWork;
  /** Of the present. The past has no goals that wait. */
  reading?: Reading;
  /** Least recently changed first. */
  items: TeamItem[];
  goalsOf(item: TeamItem): QueuedWork[];
}

export function workReading(work: TeamWork, goals: QueuedWork[], reading?: Reading): WorkReading {
  const goalsFor = indexByItem(goals);
  return {
    work,
    reading,
    items: work.items.including(queuedItems(work.items, goals).items, () => work.items.all()),
    goalsOf: ({ key, repo }) => goalsFor(itemOf(key, repo)),
  };
}

export function withWork<Reply>(
  { workspace, asOf, signal }: ViewCall,
  read: (reading: WorkReading) => Promise<Reply>,
): Promise<Reply> {
  if (asOf !== undefined) return readPastWork(workspace, { asOf, signal }, (work) => read(workReading(work, [])));
  return readTeamWork(workspace, undefined, [], async (work, reading) =>
    read(workReading(work, await readQueuedWork(reading, OWNER), reading)),
  );
}

/** An item that waits or runs stands there. Any other stands where it was seen to get, whatever was reported. */
export function stageOf({ state, delivery }: TeamItem): Stage {
  if (state === 'queued' || state === 'running') return state;
  return delivery === 'uncommitted' || delivery === 'committed' ? 'unpushed' : delivery;
}

/** Hooks report an item by its key alone, so the objective of its first run stands in for a title. */
async function objectivesOf(work: TeamWork, untitled: SharedItem[]): Promise<Map<TeamItem, string | undefined>> {
  const refs = untitled.flatMap(({ item, shares }) => {
    const first = shares.findLast(({ share }) => share.runIds.length > 0);
    return first ? { item, instanceId: first.instanceId, key: factKey('run', first.share.runIds.at(-1) ?? '') } : [];
  });
  const runs = await work.readFacts<Run>(refs);
  return new Map(refs.map(({ item }, index) => [item, runs[index]?.outline.objective]));
}

export async function itemRowsOf({ work, goalsOf }: WorkReading, items: TeamItem[]): Promise<ItemRow[]> {
  const shared = await readShares(work, items);
  const objectives = await objectivesOf(
    work,
    shared.filter(({ shares }) => !shares.some(({ share }) => share.item?.title)),
  );
  const cutShort = await leftByFailedRuns(work, items);
  const nameOf = namerFor(work);
  return shared.map((each) => {
    const { item } = each;
    const { agents, agentsOmitted, updatedAt, ...brief } = viewBriefItem(each);
    const goals = goalsOf(item);
    const [goal] = goals;
    return {
      ...brief,
      id: item.id,
      repo: item.repo,
      stage: stageOf(item),
      title: brief.title ?? objectives.get(item) ?? goal?.title,
      unnamed: goal?.runId === item.key || undefined,
      runFailed: cutShort.has(item) || undefined,
      updatedAt: new Date(Math.max(Date.parse(updatedAt), goal?.queuedAt ?? 0)).toISOString(),
      agents: item.listings.flatMap(({ instanceId, state }) =>
        instanceId === OWNER ? [] : { instanceId, name: nameOf(instanceId), state },
      ),
      goals: goals.map(({ runId, instanceId, reason, waitingFor, noPilot, queuedAt }) => ({
        runId,
        queuedAt,
        for: instanceId && nameOf(instanceId),
        reason,
        waitingFor,
        noPilot,
      })),
    };
  });
}
