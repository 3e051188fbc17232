import { type AgentState, awaitsResume } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import { SHAPES } from '../replies/rungs.ts';
import type { OrderView } from '../replies/status.ts';
import { wholeSeconds } from '../replies/values.ts';

const MOST_ORDERS = 20;

/** The first of the goals and prompts that wait, oldest first. */
export function viewOrders(state: AgentState): OrderView[] {
  return state.core.pending.slice(0, MOST_ORDERS).map((order) => ({
    orderId: order.orderId,
    kind: order.runId === undefined ? 'prompt' : 'goal',
    runId: order.runId ?? order.continues,
    workItem: order.workKey,
    text: clip(order.text, SHAPES.summary.prose),
    at: wholeSeconds(order.at),
    awaitsResume: awaitsResume(state, order) || undefined,
  }));
}
