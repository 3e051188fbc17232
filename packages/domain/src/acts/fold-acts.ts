import type { EventOf } from '../events/decode.ts';
import type { Draft } from '../fold/draft.ts';
import { actFactId } from '../fold/facts.ts';
import { KEPT, keptProse } from '../fold/kept.ts';
import { changeRun, ownerOf } from '../runs/run.ts';
import { type ActKind, exceedsAuthority, isIrreversible } from './kinds.ts';

export interface Act {
  position: number;
  kind: ActKind;
  summary: string;
  ok: boolean | null;
  at: number;
  command?: string;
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

export function recordAct(draft: Draft, event: EventOf<'act.recorded'>): void {
  const { position, at, data } = event;
  const act: Act = {
    position,
    kind: data.kind,
    summary: keptProse(data.summary) ?? '',
    ok: data.ok,
    at,
    command: keptProse(data.command),
    irreversible: isIrreversible(data),
    violation: exceedsAuthority(data, draft.state.config?.config.mergeAuthority),
  };
  const { acts } = draft.state;
  let { flagged } = acts;
  if (countsAsIrreversible(act) || act.violation) {
    const irreversible = flagged.irreversible + Number(countsAsIrreversible(act));
    flagged = {
      position,
      acts: flagged.acts + 1,
      irreversible,
      violations: flagged.violations + Number(act.violation),
    };
    draft.put('act', actFactId(position), flagged);
  }
  const all = [act, ...acts.recent];
  const weightiest = weightiestActs(all, KEPT.acts, acts.acknowledged.position);
  const recent = all.filter((each, index) => index < KEPT.acts || weightiest.includes(each));
  draft.state.acts = { ...acts, recent, flagged, count: acts.count + 1 };
  changeRun(draft, ownerOf(draft, event), (run) => ({
    acts: weightiestActs([act, ...(run.acts ?? [])], KEPT.acts, 0),
    actsCount: (run.actsCount ?? 0) + 1,
  }));
}

export function acknowledgeActs(draft: Draft, event: EventOf<'acts.acknowledged'>): void {
  const { acts } = draft.state;
  const acknowledged = draft.get('act', actFactId(event.data.through));
  if (acknowledged && acknowledged.position > acts.acknowledged.position) draft.state.acts = { ...acts, acknowledged };
}
