import { type AgentState, entryOf, type LogEvent, OWNER } from '@muster/domain';
import { questionOf } from '../question.ts';
import type { Keyed, OrderView, Question } from '../replies.ts';

const SETTLED_SHOWN = 5;

/** What it means that an order left the inbox at this event. */
function fateAt({ type }: LogEvent): OrderView['state'] {
  if (type === 'agent.closed' || type === 'agent.retired' || type === 'agent.disconnected') return 'dropped';
  return entryOf(type).writer === 'pilot' ? 'received' : 'withdrawn';
}

/** Follows each order through the fold, so that the page says of it only what the log shows. */
export class OrderTrace {
  /** The question that is open, with the whole of a text that the state keeps only the start of. */
  question?: Question;
  private readonly orders = new Map<number, OrderView>();
  private readonly waiting = new Set<OrderView>();
  private readonly stops = new Map<string, OrderView>();

  constructor(private readonly nameOf: (instanceId: string) => string) {}

  see(event: LogEvent, state: AgentState): void {
    if (event.type === 'order.issued') this.issue(event, state);
    const { pending, open } = state.core;
    for (const order of this.waiting) {
      const isStop = order.kind === 'stop';
      if (isStop ? open?.runId === order.runId : pending.some(({ orderId }) => orderId === order.orderId)) continue;
      const obeyed = state.runs.recent.find(({ runId }) => runId === order.runId)?.outcome === 'cancelled';
      this.settle(order, isStop ? (obeyed ? 'received' : 'dropped') : fateAt(event), event);
    }
    // A stop waits on its run and not in `pending`, so any other event that names it says what became of it.
    const stop = event.type !== 'order.issued' && 'orderId' in event.data && this.stops.get(event.data.orderId);
    if (stop) this.settle(stop, fateAt(event), event);
    this.noteQuestion(event, state);
  }

  shown(): Keyed<OrderView> {
    const all = [...this.orders];
    const settled = all.filter(([, order]) => !this.waiting.has(order)).slice(-SETTLED_SHOWN);
    return Object.fromEntries([...all.filter(([, order]) => this.waiting.has(order)), ...settled]);
  }

  private issue({ data, position, recordedAt }: Extract<LogEvent, { type: 'order.issued' }>, state: AgentState): void {
    const { orderId, kind, runId, by, text, objective, workItem } = data;
    // A stop for a goal that has not begun is no order of its own: it withdraws that goal.
    if (kind === 'stop' && state.core.open?.runId !== runId) return;
    const order: OrderView = {
      orderId,
      kind,
      runId,
      state: 'sent',
      sentAt: recordedAt,
      by: by === OWNER ? undefined : this.nameOf(by),
      text: (kind === 'stop' ? state.runs.recent[0]?.objective : (text ?? objective)) ?? '',
      workItem: workItem?.key,
      answers:
        kind === 'prompt' && (runId ?? this.question?.runId) === this.question?.runId ? this.question : undefined,
    };
    this.orders.set(position, order);
    this.waiting.add(order);
    if (kind === 'stop') this.stops.set(orderId, order);
  }

  private settle(order: OrderView, state: OrderView['state'], { recordedAt }: LogEvent): void {
    Object.assign(order, { state, settledAt: recordedAt });
    this.waiting.delete(order);
  }

  private noteQuestion(event: LogEvent, state: AgentState): void {
    const question = questionOf(state);
    if (question?.askedAt === this.question?.askedAt && event.type !== 'run.paused') return;
    const reasons = event.type === 'run.ended' ? [event.data.stopReason, event.data.summary].filter(Boolean) : [];
    this.question = question && { ...question, text: [...new Set(reasons)].join('\n') || question.text };
  }
}
