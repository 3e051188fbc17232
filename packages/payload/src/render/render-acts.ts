import {
  type Act,
  type ActsSection,
  countsAsIrreversible,
  type Sections,
  unacknowledged,
  weightiestActs,
} from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import type { Shape } from '../replies/rungs.ts';
import type { ActView, EntryFields } from '../replies/status.ts';
import { listed, omitted, wholeSeconds } from '../replies/values.ts';

export function viewAct(act: Act, { prose, particulars }: Shape, acknowledgedThrough: number): ActView {
  const flagged = countsAsIrreversible(act) || act.violation;
  return {
    kind: act.kind,
    summary: clip(act.summary, prose),
    ok: act.ok,
    at: wholeSeconds(act.at),
    repo: act.repo,
    ref: act.ref,
    number: act.number,
    url: particulars ? act.url : undefined,
    command: particulars ? clip(act.command, prose) : undefined,
    irreversible: act.irreversible || undefined,
    violation: act.violation || undefined,
    acknowledged: (flagged && act.position <= acknowledgedThrough) || undefined,
  };
}

export function lastIrreversible({ recent, acknowledged }: ActsSection): Act | undefined {
  return recent.find((act) => countsAsIrreversible(act) && act.position > acknowledged.position);
}

export function renderActs({ acts }: Sections, shape: Shape): EntryFields {
  const { irreversibleActs, violations } = unacknowledged(acts);
  const last = lastIrreversible(acts);
  const through = acts.acknowledged.position;
  const shown = weightiestActs(acts.recent, shape.acts, through).map((act) => viewAct(act, shape, through));
  return {
    irreversibleActs,
    lastAct: last && { kind: last.kind, ok: last.ok },
    violations: violations || undefined,
    actsCount: acts.count,
    acts: listed(shown),
    actsOmitted: omitted(shown, acts.count),
  };
}
