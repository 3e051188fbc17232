import type { DaySpending } from '@muster/db';
import { type TeamItem, toMillionths } from '@muster/domain';
import { type BriefItem, sum } from '@muster/payload';

/** Each list is least recently changed first. */
type ItemChanges = Record<'landed' | 'unlanded' | 'failed' | 'done' | 'handedBack', TeamItem[]>;

/** What became of items after a position. Those that were handed back still wait, so they count however old. */
export function changesSince(items: Iterable<TeamItem>, since: number): ItemChanges {
  const changed: TeamItem[] = [];
  const handedBack: TeamItem[] = [];
  for (const item of items) {
    if (item.position > since) changed.push(item);
    if ((item.state === 'needs_human' || item.state === 'blocked') && item.delivery !== 'landed') handedBack.push(item);
  }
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
