import type { EventOf, LogEvent } from '../events/decode.ts';
import type { Draft } from '../fold/draft.ts';
import { keptProse } from '../fold/kept.ts';
import { newRun } from '../runs/fold-runs.ts';
import { changeRun } from '../runs/run.ts';

/** A goal or prompt that its Pilot has not accepted. Only a goal has a `runId`. */
export interface PendingOrder {
  orderId: string;
  at: number;
  runId?: string;
}

function withdrawGoal(draft: Draft, runId: string | undefined, event: LogEvent): void {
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

export function issueOrder(draft: Draft, event: EventOf<'order.issued'>): void {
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

export function acceptOrder({ state: { core } }: Draft, event: EventOf<'order.accepted'>): void {
  core.pending = core.pending.filter((order) => order.orderId !== event.data.orderId);
}

export function withdrawOrders(draft: Draft, event: LogEvent): void {
  for (const { runId } of draft.state.core.pending) withdrawGoal(draft, runId, event);
  draft.state.core.pending = [];
}
