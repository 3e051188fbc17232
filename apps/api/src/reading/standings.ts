import {
  readEveryAgent,
  readFacts,
  readGoals,
  readListings,
  readNewestKeys,
  readSharesKeyed,
  readUnbegunGoals,
} from '@muster/db';
import {
  type AgentListing,
  type Delivery,
  type ItemRef,
  itemOf,
  mayBeSameItem,
  OWNER,
  type Run,
  sumListings,
  type TeamItem,
  type WorkStatus,
} from '@muster/domain';
import { leftByRuns } from './left-unfinished.ts';
import { idsOf } from './members.ts';
import type { Reading } from './read-current.ts';

/** Past so many keys, reading every item of the team costs less than looking each up. */
const FEW_KEYS = 10;
const CUT_SHORT: Run['outline']['outcome'][] = ['failed', 'cancelled', 'abandoned'];

/** Where an item stands for a goal that waits for it. */
export interface Standing {
  state: WorkStatus | 'unknown';
  /** Nothing more will come of it unless someone acts. */
  failed?: true;
  delivery?: Delivery;
  branch?: string;
}

export const isMet = ({ state, delivery }: Standing, { afterLanded }: { afterLanded?: boolean }): boolean =>
  afterLanded ? delivery === 'landed' && state !== 'running' : state === 'done';

async function listingsOf(reading: Reading, leadId: string, keys: string[] | undefined): Promise<AgentListing[]> {
  const { db, scope } = reading;
  const ids = idsOf(await readEveryAgent(db, scope.workspaceId, leadId === OWNER ? undefined : leadId));
  if (!keys || keys.length > FEW_KEYS)
    return (await readListings(db, scope, ids, 0)).flatMap((listing) => ('removed' in listing ? [] : listing));
  const listings: AgentListing[] = [];
  // An agent may have reported `#12` as `12`.
  for (const key of new Set(keys.flatMap((each) => [each, each.replace(/^#(?=\d+$)/, '')]))) {
    for (const { instanceId, share } of await readSharesKeyed(db, scope, ids, key))
      if (share.listing) listings.push({ ...share.listing, instanceId });
  }
  return listings;
}

/** Gives those of these things that may be a given item. */
export function indexByItem<Thing extends { key?: string; repo?: string }>(
  things: Iterable<Thing>,
): (item: ItemRef) => Thing[] {
  const byKey = new Map<string, { ref: ItemRef; thing: Thing }[]>();
  for (const thing of things) {
    const ref = itemOf(thing.key ?? '', thing.repo);
    byKey.set(ref.key, [...(byKey.get(ref.key) ?? []), { ref, thing }]);
  }
  return (item) => (byKey.get(item.key) ?? []).flatMap(({ ref, thing }) => (mayBeSameItem(ref, item) ? thing : []));
}

function standingOf(item: TeamItem, failedRuns: Set<AgentListing>): Standing {
  const { state, listings } = item;
  const [newest] = listings as [AgentListing];
  // What an earlier agent left behind does not hold back the work that finished the item.
  const { delivery } = state === 'done' && newest.parts.length > 0 ? (sumListings([newest]) as TeamItem) : item;
  const branch = listings.flatMap(({ parts }) => parts).find((part) => part.branch)?.branch;
  const failed = state === 'failed' || state === 'cancelled' || failedRuns.has(newest) || undefined;
  return { state, failed, delivery, branch };
}

/** Looks up items among the work of a Lead's team. One that is delegated anew is queued, whatever became of it before. */
export async function readStandings(
  reading: Reading,
  leadId: string,
  items: ItemRef[],
): Promise<(item: ItemRef) => Standing> {
  if (items.length === 0) return () => ({ state: 'unknown' });
  const { db, scope } = reading;
  const keys = [...new Set(items.map(({ key }) => key))];
  const goalsOf = indexByItem([
    ...(await readGoals(db, scope.workspaceId, leadId, { keys })),
    ...(await readUnbegunGoals(db, scope.workspaceId, leadId, scope.checkpoint)),
  ]);
  const listingsFor = indexByItem(await listingsOf(reading, leadId, keys));
  const listings = [...new Set(items.flatMap(listingsFor))];
  const failedRuns = await leftByRuns({ readFacts: (refs) => readFacts(db, scope, refs) }, listings, CUT_SHORT);
  return (item) => {
    const worked = sumListings(listingsFor(item));
    if (worked?.state !== 'running' && goalsOf(item).length > 0) return { state: 'queued' };
    return worked ? standingOf(worked, failedRuns) : { state: 'unknown' };
  };
}

/** Some keys that a Lead's team knows: the newest in its backlog, then those most lately worked on. */
export async function readKnownKeys(reading: Reading, leadId: string, most: number): Promise<string[]> {
  const waiting = await readNewestKeys(reading.db, reading.scope.workspaceId, leadId, most);
  const worked = waiting.length < most ? await listingsOf(reading, leadId, undefined) : [];
  const newest = worked.toSorted((one, other) => other.position - one.position).map(({ key }) => key);
  return [...new Set([...waiting, ...newest])].slice(0, most);
}
