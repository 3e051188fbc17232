import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import type { AgentConfig } from '../input/agent-config.ts';
import { count, identifier, inRun } from '../input/fields.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { keptProse } from '../state/kept.ts';
import { changeRun, newRun } from '../state/run.ts';
import type { WorkItemRef } from '../state/work-item.ts';
import { workItemRef } from '../work/events.ts';

/** An order as the inbox delivers it. */
export interface Order {
  orderId: string;
  kind: 'goal' | 'prompt' | 'stop';
  runId?: string;
  objective?: string;
  workItem?: WorkItemRef;
  maxIterations?: number;
  text?: string;
}

export interface Inbox {
  orders: Order[];
  config: AgentConfig;
}

const issued = z.object({
  orderId: z.string(),
  kind: z.enum(['goal', 'prompt', 'stop']),
  /** The Lead that gave it. */
  by: z.string(),
  runId: z.string().optional(),
  objective: z.string().optional(),
  workItem: workItemRef.optional(),
  maxIterations: count.optional(),
  batch: z.string().optional(),
  text: z.string().optional(),
  idempotencyKey: z.string().optional(),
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

function issueOrder(draft: Draft, event: Logged<z.infer<typeof issued>>): void {
  const { core } = draft.state;
  const { orderId, kind, runId, objective, maxIterations, workItem, batch } = event.data;
  const at = event.recordedAt;
  if (kind === 'prompt' || runId === undefined) {
    core.pending = [...core.pending, { orderId, at }];
    if (core.open?.pause) core.open.pause = { ...core.open.pause, answered: true };
  } else if (kind === 'goal') {
    const run = newRun({ runId, objective: keptProse(objective), maxIterations }, event.position);
    draft.put('run', runId, { ...run, goal: { workItem, batch } });
    core.pending = [...core.pending, { orderId, at, runId }];
  } else if (core.open?.runId === runId) {
    core.open.stopRequestedAt ??= at;
  } else {
    withdrawGoal(draft, runId, event);
    core.pending = core.pending.filter((order) => order.runId !== runId);
  }
}

function acceptOrder({ state: { core } }: Draft, event: Logged<{ orderId: string }>): void {
  core.pending = core.pending.filter((order) => order.orderId !== event.data.orderId);
}

export function withdrawOrders(draft: Draft, event: Logged): void {
  for (const { runId } of draft.state.core.pending) withdrawGoal(draft, runId, event);
  draft.state.core.pending = [];
}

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
    text: ['kind', 'workItem.key', 'workItem.title', 'objective', 'text', 'workItem.url'],
    neverErase: ['orderId', 'kind', 'by', 'workItem.key', 'batch', 'idempotencyKey'],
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
    neverErase: ['orderId'],
  }),
];
