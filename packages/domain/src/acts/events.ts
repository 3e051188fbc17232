import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import { count, inRun, prose } from '../input/fields.ts';
import { ACT_KINDS, exceedsAuthority, isIrreversible } from '../state/act-kinds.ts';
import { type Act, countsAsIrreversible, weightiestActs } from '../state/acts.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { actFactId, factKey } from '../state/facts.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import { changeRun, ownerOf } from '../state/run.ts';

const recorded = z.object({
  ...inRun,
  kind: z.enum(ACT_KINDS),
  summary: prose(),
  ok: z.boolean().nullable(),
  command: prose().optional(),
  irreversible: z.boolean().optional(),
  /** The push landed on the trunk; for `push.force`, whose kind does not say. */
  trunk: z.boolean().optional(),
});

function recordAct(draft: Draft, event: Logged<z.infer<typeof recorded>>): void {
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

function acknowledgeActs(draft: Draft, event: Logged<{ through: number }>): void {
  const { acts } = draft.state;
  const acknowledged = draft.get('act', actFactId(event.data.through));
  if (acknowledged && acknowledged.position > acts.acknowledged.position) draft.state.acts = { ...acts, acknowledged };
}

export const ACT_EVENTS = [
  defineEvent({
    type: 'act.recorded',
    writer: 'pilot',
    data: recorded,
    upgrade: null,
    facts: noFacts,
    fold: recordAct,
    effects: {},
    progress: true,
    wakes: false,
    milestone: true,
    contact: 'made',
    text: ['kind', { path: 'ok', words: { true: 'ok', false: 'failed', null: 'unconfirmed' } }, 'summary', 'command'],
    neverErase: ['kind'],
  }),
  /** `through` is the position of the newest flagged act that the acknowledgement covers. */
  defineEvent({
    type: 'acts.acknowledged',
    writer: 'server',
    data: z.object({ by: z.string(), through: count }),
    upgrade: null,
    facts: ({ through }) => [factKey('act', actFactId(through))],
    fold: acknowledgeActs,
    effects: {},
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: [],
    neverErase: ['by'],
  }),
];
