import { readFacts, readGoals, readSubtree, readUnbegunGoals } from '@muster/db';
import { factKey, type ItemRef, itemIdOf, itemOf, mayBeSameItem, type WorkItem, type WorkStatus } from '@muster/domain';
import type { Reading } from './read-current.ts';

/** Where an item stands for a goal that waits for it. */
export interface Standing {
  state: WorkStatus | 'unknown';
  landed?: boolean;
  branch?: string;
}

export const isMet = ({ state, landed }: Standing, { afterLanded }: { afterLanded?: boolean }): boolean =>
  afterLanded ? landed === true : state === 'done';

export async function readStandings(
  { db, scope }: Reading,
  leadId: string,
  items: ItemRef[],
): Promise<(item: ItemRef) => Standing> {
  const { workspaceId, checkpoint } = scope;
  const queued = [
    ...(await readGoals(db, workspaceId, leadId, { keys: items.map(({ key }) => key) })),
    ...(await readUnbegunGoals(db, workspaceId, leadId, checkpoint)),
  ].map(({ key = '', repo }) => itemOf(key, repo ?? undefined));
  const agents = await readSubtree(db, workspaceId, leadId);
  const refs = agents.flatMap(({ instanceId }) =>
    items.map((item) => ({ instanceId, key: factKey('work', itemIdOf(item)) })),
  );
  const worked = (await readFacts<WorkItem>(db, scope, refs)).filter((item) => item !== null);
  return (item) => {
    if (queued.some((each) => mayBeSameItem(each, item))) return { state: 'queued' };
    return { state: worked.find((each) => mayBeSameItem(each, item))?.status ?? 'unknown' };
  };
}
