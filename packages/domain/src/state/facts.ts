import type { ActTotals } from './acts.ts';
import type { AgentState } from './agent-state.ts';
import { type Checkout, checkoutIdOf } from './checkout.ts';
import type { Run } from './run.ts';
import { type Delisting, type Listing, type Share, type Spending, UNNAMED, type Unlanded } from './share.ts';
import { itemIdOf, type WorkItem } from './work-item.ts';

/** What grows with an agent's history is kept under keys, so an event costs the same however long the past. */
export interface FactKinds {
  run: Run;
  /** By `itemIdOf`. */
  work: WorkItem;
  checkout: Checkout;
  /** Running totals at each irreversible or forbidden act, by its position. */
  act: ActTotals;
  /** By `itemIdOf`. */
  share: Share;
  /** By `listingFactId`. No fold reads it. */
  listing: Listing | Delisting;
  /** By `checkoutIdOf`. */
  unlanded: Unlanded;
  /** By its position. No fold reads it. */
  spending: Spending;
}

export type FactKind = keyof FactKinds;
export type Fact = FactKinds[FactKind];

/** `null` stands for a key that was looked up and has no fact. */
export type Facts = ReadonlyMap<string, Fact | null>;

export const factKey = (kind: FactKind, id: string): string => `${kind}:${id}`;

/** Padded, so that keys sort by position. */
export const positionId = (position: number): string => String(position).padStart(16, '0');
export const listingFactId = ({ position, id }: Pick<Listing, 'position' | 'id'>): string =>
  `${positionId(position)} ${id}`;

/** Whether a listing's key holds this position, so that no earlier event can have written it. */
export const isFiledAt = (key: string, position: number): boolean =>
  key.startsWith('listing:') && key.startsWith(factKey('listing', positionId(position)));

/** The facts that an event may read without naming them. */
export function keysOfState({ core, work, repo }: AgentState): string[] {
  const keys = [factKey('share', UNNAMED)];
  for (const each of [core.open, ...core.pending]) if (each?.runId !== undefined) keys.push(factKey('run', each.runId));
  const inHand = work.current ?? (core.open && work.last);
  if (inHand) keys.push(factKey('share', itemIdOf(inHand)));
  if (repo) keys.push(factKey('unlanded', checkoutIdOf(repo.repo)));
  return keys;
}

/** An event was folded onto a stored state without a fact that it reads. Load `key`, and fold it again. */
export class FactNotLoaded extends Error {
  constructor(readonly key: string) {
    super(`the fact ${key} was read before it was loaded`);
  }
}
