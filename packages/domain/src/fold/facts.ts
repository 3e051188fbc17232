import type { ActTotals } from '../acts/fold-acts.ts';
import { type LogEvent, runIdOf } from '../events/decode.ts';
import type { Run } from '../runs/run.ts';
import { type Checkout, checkoutIdOf } from '../tree/checkout.ts';
import type { WorkItem } from '../work/fold-work.ts';
import type { AgentState } from './state.ts';

/** What grows with an agent's history is kept under keys, so an event costs the same however long the past. */
export interface FactKinds {
  run: Run;
  work: WorkItem;
  checkout: Checkout;
  /** Running totals at each irreversible or forbidden act, by its position. */
  act: ActTotals;
}

export type FactKind = keyof FactKinds;
export type Fact = FactKinds[FactKind];

/** `null` stands for a key that was looked up and has no fact. */
export type Facts = ReadonlyMap<string, Fact | null>;

export const factKey = (kind: FactKind, id: string): string => `${kind}:${id}`;

/** Padded, so that keys sort by position. */
export const actFactId = (position: number): string => String(position).padStart(16, '0');

/** The facts that folding this event may read, beyond those of `keysOfState`. */
export function keysOf(event: LogEvent): string[] {
  const runId = runIdOf(event);
  const keys = runId === undefined ? [] : [factKey('run', runId)];
  if ('key' in event.data) keys.push(factKey('work', event.data.key));
  if (event.type === 'order.issued' && event.data.workItem) keys.push(factKey('work', event.data.workItem.key));
  if (event.type === 'tree.observed') keys.push(factKey('checkout', checkoutIdOf(event.data.repo)));
  if (event.type === 'acts.acknowledged') keys.push(factKey('act', actFactId(event.data.through)));
  return keys;
}

/** The facts that an event may read without naming them. */
export function keysOfState({ core }: AgentState): string[] {
  const runIds = [core.open, ...core.pending].flatMap((each) => each?.runId ?? []);
  return runIds.map((runId) => factKey('run', runId));
}

/** A goal's start reads the goal's work item, which only the run's fact names. */
export function keysOfFact(fact: Fact | null | undefined): string[] {
  const key = fact && 'goal' in fact ? fact.goal?.workItem?.key : undefined;
  return key === undefined ? [] : [factKey('work', key)];
}
