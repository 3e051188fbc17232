import type { ActKind } from './act-kinds.ts';

export interface Act {
  position: number;
  kind: ActKind;
  summary: string;
  ok: boolean | null;
  at: number;
  command?: string;
  repo?: string;
  ref?: string;
  number?: number;
  url?: string;
  irreversible: boolean;
  violation: boolean;
}

/** Counts over all time, up to and with the act at `position`. */
export interface ActTotals {
  position: number;
  /** Irreversible, a violation, or both. */
  acts: number;
  irreversible: number;
  violations: number;
}

export interface ActsSection {
  /** Newest first: the newest acts, and the newest of those that need attention, however old. */
  recent: Act[];
  count: number;
  flagged: ActTotals;
  acknowledged: ActTotals;
  /** Where its Pilot was blind, since that was last acknowledged. The position and the reason are the newest's. */
  lost?: { position: number; times: number; events: number; reason: string };
}

const NONE: ActTotals = { position: 0, acts: 0, irreversible: 0, violations: 0 };
export const NO_ACTS: ActsSection = { recent: [], count: 0, flagged: NONE, acknowledged: NONE };

/** An act that is known to have failed did nothing to undo; one whose outcome is unknown may have. */
export const countsAsIrreversible = (act: Act): boolean => act.irreversible && act.ok !== false;

export function unacknowledged({ flagged, acknowledged }: ActsSection): {
  irreversibleActs: number;
  violations: number;
} {
  return {
    irreversibleActs: flagged.irreversible - acknowledged.irreversible,
    violations: flagged.violations - acknowledged.violations,
  };
}

/** Up to `most` acts, newest first. Unacknowledged irreversible acts are the last to go, and violations before them. */
export function weightiestActs(acts: Act[], most: number, acknowledgedThrough: number): Act[] {
  const weight = (act: Act): number =>
    act.position <= acknowledgedThrough ? 0 : Number(countsAsIrreversible(act)) * 2 || Number(act.violation);
  const chosen = new Set(acts.toSorted((one, other) => weight(other) - weight(one)).slice(0, most));
  return acts.filter((act) => chosen.has(act));
}
