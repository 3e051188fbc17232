import type { DaySpending } from '@muster/db';
import { changedAfter, merged, type TeamItem, type TeamItems, toMillionths } from '@muster/domain';
import { type BriefItem, sum } from '@muster/payload';
import { leftByFailedRuns } from '../reading/left-unfinished.ts';
import type { TeamWork } from './team-work.ts';

const HANDED_BACK: (TeamItem['state'] | undefined)[] = ['needs_human', 'blocked'];

/** Each list is least recently changed first. */
type ItemChanges = Record<'landed' | 'unlanded' | 'failed' | 'done' | 'handedBack', TeamItem[]>;

const changedSince = (items: TeamItems, since: number): TeamItem[] =>
  merged(items.shelves().map((shelf) => changedAfter(shelf, since)));

const landedAmong = (changed: TeamItem[], since: number): TeamItem[] =>
  changed.filter(({ delivery, deliveryPosition }) => delivery === 'landed' && deliveryPosition > since);

export const landedSince = (items: TeamItems, since: number): TeamItem[] =>
  landedAmong(changedSince(items, since), since);

/** What became of items after a position. Those that were handed back still wait, so they count however old. */
export async function changesSince(work: TeamWork, since: number): Promise<ItemChanges> {
  const { items } = work;
  const changed = changedSince(items, since);
  const handedBack = merged(
    items.shelves().filter(([item]) => HANDED_BACK.includes(item?.state) && item?.delivery !== 'landed'),
  );
  const reported = changed.filter(({ statePosition }) => statePosition > since);
  const cutShort = await leftByFailedRuns(work, reported);
  return {
    landed: landedAmong(changed, since),
    unlanded: changed.filter(({ unlanded }) => unlanded),
    failed: reported.filter((item) => item.state === 'failed' || cutShort.has(item)),
    done: reported.filter(({ state }) => state === 'done'),
    handedBack,
  };
}

export function costOf(days: DaySpending[]): Pick<BriefItem, 'costUsd' | 'costEstimated' | 'costIncomplete'> {
  const costs = days.flatMap(({ usd }) => usd ?? []);
  return {
    costUsd: costs.length > 0 ? Math.max(0, toMillionths(sum(costs))) : undefined,
    costEstimated: days.some(({ estimated }) => estimated) || undefined,
    costIncomplete: days.some(({ unpriced }) => unpriced) || undefined,
  };
}
