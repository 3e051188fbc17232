import type { DaySpending } from '@muster/db';
import { changedAfter, merged, type TeamItem, type TeamItems, toMillionths } from '@muster/domain';
import { type BriefItem, sum } from '@muster/payload';

const HANDED_BACK: (TeamItem['state'] | undefined)[] = ['needs_human', 'blocked'];

/** Each list is least recently changed first. */
type ItemChanges = Record<'landed' | 'unlanded' | 'failed' | 'done' | 'handedBack', TeamItem[]>;

/** What became of items after a position. Those that were handed back still wait, so they count however old. */
export function changesSince(items: TeamItems, since: number): ItemChanges {
  const changed = merged(items.shelves().map((shelf) => changedAfter(shelf, since)));
  const handedBack = merged(
    items.shelves().filter(([item]) => HANDED_BACK.includes(item?.state) && item?.delivery !== 'landed'),
  );
  const reached = (wanted: TeamItem['state']): TeamItem[] =>
    changed.filter(({ state, statePosition }) => state === wanted && statePosition > since);
  return {
    landed: changed.filter(({ delivery, deliveryPosition }) => delivery === 'landed' && deliveryPosition > since),
    unlanded: changed.filter(({ unlanded }) => unlanded),
    failed: reached('failed'),
    done: reached('done'),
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
