import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import { who } from '../events/sentence.ts';
import type { Settings } from '../input/agent-config.ts';
import { identifier, inRun } from '../input/fields.ts';
import { abandonRun } from '../runs/fold-runs.ts';
import type { PendingOrder } from '../state/agent-state.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import { reachesOpenRun } from '../state/prompts.ts';
import { questionToLead, settleQuestions } from '../state/questions.ts';
import { changeRun, newRun, ownerOf } from '../state/run.ts';
import type { WorkItemRef } from '../state/work-item.ts';
import { shorten } from '../text/shorten.ts';
import { type Awaited, goalTerms, type Handover } from './goal.ts';

/** An order as the inbox delivers it. */
export interface Order {
  orderId: string;
  kind: 'goal' | 'prompt' | 'stop';
  runId?: string;
  /** For a prompt: the run that it follows up, and the only conversation that may be given it. */
  continues?: string;
  conversationId?: string;
  objective?: string;
  workItem?: WorkItemRef;
  maxIterations?: number;
  text?: string;
  /** For a goal: what to tell the model beside the objective. It says in words what the next two hold. */
  briefing?: string;
  handover?: Handover;
  after?: Awaited[];
}

export interface Inbox {
  orders: Order[];
  config: Settings;
  /** What the open run has cost, given while `maxCostUsd` is set. */
  spent?: { runId: string; costUsd: number };
}

const issued = z.object({
  orderId: z.string(),
  kind: z.enum(['goal', 'prompt', 'stop']),
  /** The Lead that gave it. */
  by: z.string(),
  /** The run that a goal will be, that a stop ends, or that a prompt follows up. */
  runId: z.string().optional(),
  conversationId: z.string().optional(),
  ...goalTerms.partial().shape,
  briefing: z.string().optional(),
  text: z.string().optional(),
});

function withdrawGoal(draft: Draft, runId: string | undefined, event: Logged): void {
  changeRun(draft, runId, ({ state, outline }) =>
    state === 'queued'
      ? {
          state: 'ended',
          withdrawnAt: event.recordedAt,
          outline: { ...outline, outcome: 'cancelled', endedAt: event.at },
        }
      : {},
  );
}

/** Notes whether an answer to the open run's pause is among these orders. */
function noteAnswer(draft: Draft, orders: PendingOrder[]): void {
  const { open } = draft.state.core;
  if (!open?.pause) return;
  const conversationId = draft.get('run', open.runId)?.conversationId;
  const answered = orders.some((order) => reachesOpenRun(draft.state, conversationId, order));
  open.pause = { ...open.pause, answered: answered || undefined };
}

function issueOrder(draft: Draft, event: Logged<z.infer<typeof issued>>): void {
  const { core } = draft.state;
  const { orderId, kind, runId, objective, maxIterations, workItem, batch, conversationId } = event.data;
  const text = shorten(objective ?? event.data.text ?? '', KEPT.orderChars);
  const at = event.recordedAt;
  if (kind === 'prompt' || runId === undefined) {
    const isSeated = conversationId !== undefined && conversationId === draft.state.connectivity.conversationId;
    const heldSeat = isSeated || (runId === undefined ? undefined : draft.get('run', runId)?.heldSeat);
    core.pending = [...core.pending, { orderId, at, text, continues: runId, conversationId, heldSeat }];
    if (!core.open?.pause?.answered) noteAnswer(draft, core.pending.slice(-1));
    const asked = questionToLead(draft.state);
    if (asked) core.asked = { ...asked, answerId: orderId };
  } else if (kind === 'goal') {
    const run = newRun({ runId, objective: keptProse(objective), maxIterations }, event.position);
    draft.put('run', runId, { ...run, goal: { workItem, batch } });
    core.pending = [...core.pending, { orderId, at, text, runId, workKey: workItem?.key }];
  } else if (core.open?.runId === runId) {
    core.open.stopRequestedAt ??= at;
  } else {
    withdrawGoal(draft, runId, event);
    core.pending = core.pending.filter((order) => order.runId !== runId);
    settleQuestions(draft, (question) => question.runId === runId);
  }
}

function takeOrder({ state: { core } }: Draft, orderId: string): PendingOrder | undefined {
  const taken = core.pending.find((order) => order.orderId === orderId);
  core.pending = core.pending.filter((order) => order !== taken);
  return taken;
}

/** Takes an order that has reached its conversation. Gives the run that it answers, if any. */
function deliverOrder(draft: Draft, orderId: string): string | undefined {
  if (draft.state.core.asked?.answerId === orderId) draft.state.core.asked = undefined;
  const answered = takeOrder(draft, orderId)?.continues;
  if (answered !== undefined) settleQuestions(draft, ({ runId }) => runId === answered);
  return answered;
}

function acceptOrder(draft: Draft, event: Logged<{ orderId: string }>): void {
  const answered = deliverOrder(draft, event.data.orderId);
  if (answered === undefined) return;
  const taker = ownerOf(draft, event);
  if (taker !== undefined && taker !== answered) changeRun(draft, answered, () => ({ continuedAs: taker }));
}

function withdrawOrder(draft: Draft, event: Logged<{ orderId: string; stops?: string; movedTo?: string }>): void {
  const { core } = draft.state;
  const { orderId, stops, movedTo } = event.data;
  if (movedTo !== undefined) deliverOrder(draft, orderId);
  if (core.open && core.open.runId === stops) core.open.stopRequestedAt = undefined;
  const order = takeOrder(draft, orderId);
  if (!order) return;
  withdrawGoal(draft, order.runId, event);
  if (core.open?.pause?.answered) noteAnswer(draft, core.pending);
}

export function withdrawOrders(draft: Draft, event: Logged): void {
  for (const { runId } of draft.state.core.pending) withdrawGoal(draft, runId, event);
  draft.state.core.pending = [];
  draft.state.core.questions = undefined;
  draft.state.core.asked = undefined;
}

const ORDER_WORDS = { goal: 'delegated a goal', prompt: 'sent a message', stop: 'asked to stop a run' };

export const ORDER_EVENTS = [
  defineEvent({
    type: 'order.issued',
    writer: 'server',
    data: issued,
    upgrade: null,
    facts: noFacts,
    fold: issueOrder,
    effects: {
      take: ({ kind, runId }) => (kind === 'stop' && runId !== undefined ? { runId } : undefined),
      issue: ({ orderId, kind, by, runId, batch, idempotencyKey }) => ({
        orderId,
        kind,
        by,
        runId,
        batch,
        idempotencyKey,
      }),
    },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: ['kind', 'workItem.key', 'workItem.title', 'objective', 'text', 'workItem.url', 'briefing'],
    sentence: ({ by, kind, workItem, objective, text, runId }) => [
      `${who(by)} ${ORDER_WORDS[kind]}${workItem ? ` for ${workItem.key}` : ''}`,
      objective ?? text ?? runId,
    ],
    neverErase: ['orderId', 'kind', 'by', 'conversationId', 'workItem.key', 'batch', 'idempotencyKey', 'handover.from'],
  }),
  defineEvent({
    type: 'order.accepted',
    writer: 'pilot',
    data: z.object({ ...inRun, orderId: identifier }),
    upgrade: null,
    facts: noFacts,
    fold: acceptOrder,
    effects: { take: ({ orderId }) => ({ orderId }) },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: [],
    sentence: () => ['Received an order'],
    neverErase: ['orderId'],
  }),
  defineEvent({
    type: 'order.withdrawn',
    writer: 'server',
    /** `stops` is the run that the order would have stopped. `movedTo` is the agent that a prompt went on to. */
    data: z.object({
      orderId: z.string(),
      by: z.string(),
      stops: z.string().optional(),
      movedTo: z.string().optional(),
    }),
    upgrade: null,
    facts: noFacts,
    fold: withdrawOrder,
    effects: { take: ({ orderId }) => ({ orderId }) },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: [],
    sentence: ({ by, movedTo }) => [
      movedTo ? `A prompt followed its conversation to ${movedTo}` : `${who(by)} withdrew an order`,
    ],
    neverErase: ['orderId', 'by', 'stops', 'movedTo'],
  }),
  /** Ends the open run of a Pilot that no longer answers. If the Pilot goes on with it after all, it opens again. */
  defineEvent({
    type: 'run.abandoned',
    writer: 'server',
    data: z.object({ runId: z.string(), by: z.string(), stopReason: z.string() }),
    upgrade: null,
    facts: noFacts,
    fold: abandonRun,
    effects: { abandon: ({ runId }) => ({ runId }) },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: ['stopReason'],
    sentence: ({ by, runId, stopReason }) => [`${who(by)} gave up on run ${runId}`, stopReason],
    neverErase: ['by'],
  }),
];
