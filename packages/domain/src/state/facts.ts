import type { ActTotals } from './acts.ts';
import type { AgentState } from './agent-state.ts';
import type { Checkout } from './checkout.ts';
import type { Run } from './run.ts';
import type { WorkItem } from './work-item.ts';

/** What grows with an agent's history is kept under keys, so an event costs the same however long the past. */
export interface FactKinds {
  run: Run;
  /** By `itemIdOf`. */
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

/** The facts that an event may read without naming them. */
export function keysOfState({ core }: AgentState): string[] {
  const runIds = [core.open, ...core.pending].flatMap((each) => each?.runId ?? []);
  return runIds.map((runId) => factKey('run', runId));
}

/** An event was folded onto a stored state without a fact that it reads. Load `key`, and fold it again. */
export class FactNotLoaded extends Error {
  constructor(readonly key: string) {
    super(`the fact ${key} was read before it was loaded`);
  }
}
