import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import { outcomeOf, who } from '../events/sentence.ts';
import { count, inRun, label, prose, shortName } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { ACT_KINDS, exceedsAuthority, isIrreversible } from '../state/act-kinds.ts';
import { type Act, countsAsIrreversible, weightiestActs } from '../state/acts.ts';
import { amend } from '../state/amend.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { factKey, positionId } from '../state/facts.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import { changeRun, ownerOf } from '../state/run.ts';
import { counted } from '../warnings/own-warnings.ts';
import { followAct } from '../work/follow-acts.ts';

const recorded = z.object({
  ...inRun,
  kind: z.enum(ACT_KINDS),
  summary: prose(),
  ok: z.boolean().nullable(),
  command: prose().optional(),
  irreversible: z.boolean().optional(),
  /** The push landed on the trunk; for `push.force`, whose kind does not say. */
  trunk: z.boolean().optional(),
  /** The repository that it touched: `owner/name` where that is known. */
  repo: shortName.optional(),
  /** The branch or tag that a push moved, or a pull request's own branch. */
  ref: shortName.optional(),
  /** Of a pull request. */
  number: count.optional(),
  url: label(LIMITS.proseChars).optional(),
});

const lost = z.object({ ...inRun, reason: prose(), count: count.optional() });

function recordAct(draft: Draft, event: Logged<z.infer<typeof recorded>>): void {
  const { position, at, data } = event;
  const act: Act = {
    position,
    kind: data.kind,
    summary: keptProse(data.summary) ?? '',
    ok: data.ok,
    at,
    command: keptProse(data.command),
    repo: data.repo,
    ref: data.ref,
    number: data.number,
    url: data.url,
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
    draft.put('act', positionId(position), flagged);
  }
  const all = [act, ...acts.recent];
  const weightiest = weightiestActs(all, KEPT.acts, acts.acknowledged.position);
  const recent = all.filter((each, index) => index < KEPT.acts || weightiest.includes(each));
  draft.state.acts = amend(acts, { recent, flagged, count: acts.count + 1 });
  followAct(draft, event, act);
  changeRun(draft, ownerOf(draft, event), (run) => ({
    acts: weightiestActs([act, ...(run.acts ?? [])], KEPT.acts, 0),
    actsCount: (run.actsCount ?? 0) + 1,
  }));
}

function noteLoss(draft: Draft, { position, data }: Logged<z.infer<typeof lost>>): void {
  const { acts } = draft.state;
  const times = (acts.lost?.times ?? 0) + 1;
  const events = (acts.lost?.events ?? 0) + (data.count ?? 0);
  draft.state.acts = amend(acts, { lost: { position, times, events, reason: keptProse(data.reason) ?? '' } });
}

function acknowledgeActs(draft: Draft, event: Logged<{ through: number; lost?: number }>): void {
  if (event.data.lost !== undefined && event.data.lost === draft.state.acts.lost?.position) {
    draft.state.acts = amend(draft.state.acts, { lost: undefined });
  }
  const { acts } = draft.state;
  const acknowledged = draft.get('act', positionId(event.data.through));
  if (acknowledged && acknowledged.position > acts.acknowledged.position)
    draft.state.acts = amend(acts, { acknowledged });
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
    sentence: ({ kind, ok, summary, command }) => [`Did an act of kind ${kind}${outcomeOf(ok)}`, summary, command],
    neverErase: ['kind'],
  }),
  /** The Pilot dropped events, could not keep them, or could not read what its agent did. */
  defineEvent({
    type: 'events.lost',
    writer: 'pilot',
    data: lost,
    upgrade: null,
    facts: noFacts,
    fold: noteLoss,
    effects: {},
    progress: false,
    wakes: false,
    milestone: false,
    contact: 'made',
    text: ['reason'],
    sentence: ({ count, reason }) => [
      `Could not report ${count ? counted(count, 'event') : 'all that it did'}`,
      reason,
    ],
    neverErase: [],
  }),
  /** `through` is the position of the newest flagged act that the acknowledgement covers, and `lost` of the newest loss. */
  defineEvent({
    type: 'acts.acknowledged',
    writer: 'server',
    data: z.object({ by: z.string(), through: count, lost: count.optional() }),
    upgrade: null,
    facts: ({ through }) => [factKey('act', positionId(through))],
    fold: acknowledgeActs,
    effects: {},
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: [],
    sentence: ({ by }) => [`${who(by)} acknowledged its acts`],
    neverErase: ['by'],
  }),
];
