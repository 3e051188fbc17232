import { z } from 'zod';
import { defineEvent, noChange, noFacts } from '../events/define-event.ts';
import { who } from '../events/sentence.ts';
import { count } from '../input/fields.ts';
import { awaited, goalTerms } from '../orders/goal.ts';
import { settleQuestions } from '../state/questions.ts';
import { changeOutline } from '../state/run.ts';
import { itemOf, queueOf } from './queues.ts';

const queued = goalTerms.extend({
  runId: z.string(),
  /** The one agent that may take it. Without it, any in `repo` may. */
  for: z.string().optional(),
  /** An agent that the work was taken from while it could have gone on. */
  notFor: z.string().optional(),
  /** The keys of the items that it waits for. */
  needs: z.array(z.string()).optional(),
  afterLanded: z.boolean().optional(),
  /** The position at which a goal that is handed over was first given, so that it keeps its place. */
  since: count.optional(),
});
export type QueuedGoal = z.infer<typeof queued>;

/** These stand in the log of the Lead whose backlog it is, and change nothing in that Lead's own status. */
const OF_THE_LEAD = {
  writer: 'server',
  upgrade: null,
  facts: noFacts,
  fold: noChange,
  progress: false,
  wakes: true,
  milestone: false,
  contact: 'none',
} as const;

export const BACKLOG_EVENTS = [
  defineEvent({
    ...OF_THE_LEAD,
    type: 'goal.queued',
    data: queued,
    effects: {
      enqueue: (goal) => ({
        runId: goal.runId,
        queue: queueOf(goal),
        notFor: goal.notFor,
        key: goal.workItem && itemOf(goal.workItem.key).key,
        needs: (goal.needs ?? []).map((need) => itemOf(need).key),
        afterLanded: goal.afterLanded === true,
        since: goal.since,
        batch: goal.batch,
        idempotencyKey: goal.idempotencyKey,
      }),
    },
    text: ['repo', 'workItem.key', 'workItem.title', 'objective'],
    sentence: ({ workItem, objective }) => [
      `Put a goal${workItem ? ` for ${workItem.key}` : ''} in its backlog`,
      objective,
    ],
    neverErase: ['repo', 'for', 'notFor', 'needs', 'workItem.key', 'batch', 'idempotencyKey', 'handover.from'],
  }),
  /** All that the goal waited for is there. */
  defineEvent({
    ...OF_THE_LEAD,
    type: 'goal.released',
    data: z.object({ runId: z.string(), after: z.array(awaited) }),
    effects: { advance: ({ runId }) => ({ runId, state: 'ready' }) },
    text: 'json',
    sentence: ({ runId }) => [`Its goal ${runId} had nothing more to wait for`],
    neverErase: [],
  }),
  /** The same commit puts the goal in the inbox of `to`. */
  defineEvent({
    ...OF_THE_LEAD,
    type: 'goal.given',
    data: z.object({ runId: z.string(), to: z.string() }),
    effects: { advance: ({ runId }) => ({ runId, state: 'given' }) },
    text: ['to'],
    sentence: ({ runId, to }) => [`Its goal ${runId} went to ${to}`],
    neverErase: ['to'],
  }),
  defineEvent({
    ...OF_THE_LEAD,
    type: 'goal.withdrawn',
    data: z.object({ runId: z.string(), by: z.string() }),
    effects: { advance: ({ runId }) => ({ runId, state: 'withdrawn' }) },
    text: [],
    sentence: ({ by, runId }) => [`${who(by)} withdrew its goal ${runId}`],
    neverErase: ['by'],
  }),
  /** A stall is no event, so a wait that tells of one writes this, to have a position that is later than the stall. */
  defineEvent({
    ...OF_THE_LEAD,
    type: 'stall.reported',
    data: z.object({ agents: count }),
    effects: {},
    wakes: false,
    text: 'json',
    sentence: ({ agents }) => [`Was told that ${agents} of its team had stalled`],
    neverErase: [],
  }),
  /** In the log of the agent that had the run. The goal `as` carries its work on. */
  defineEvent({
    type: 'run.reassigned',
    writer: 'server',
    data: z.object({ runId: z.string(), as: z.string(), by: z.string() }),
    upgrade: null,
    facts: noFacts,
    fold(draft, { data }) {
      changeOutline(draft, data.runId, { reassignedAs: data.as });
      settleQuestions(draft, ({ runId }) => runId === data.runId);
      draft.state.core.asked = undefined;
    },
    effects: {},
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: ['as'],
    sentence: ({ by, runId, as }) => [`${who(by)} handed run ${runId} over, as run ${as}`],
    neverErase: ['as', 'by'],
  }),
];
