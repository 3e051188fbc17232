import { type Database, findOrders, newId, pendingOrders, readSubtree } from '@muster/db';
import { countChars, identifier, LIMITS, OWNER, prose, Refusal, type ServerData, type Warning } from '@muster/domain';
import { findOpenSubordinate } from '../find-subordinate.ts';
import type { ToolCall } from '../tool.ts';
import { deliveryWarnings } from './delivery.ts';

export const orderText = prose(LIMITS.orderChars).refine(
  (text) => text.trim() !== '',
  'is empty; say what the agent should do',
);
export const idempotencyKey = identifier.optional().describe('The same key again is the same order');

type NewOrder = Omit<ServerData<'order.issued'>, 'orderId' | 'by'>;

export interface Issued {
  instanceId: string;
  orderId: string;
  runId?: string;
  warnings: Warning[];
}

export const REPEATED: Warning = {
  code: 'already_issued',
  message: 'An order with this idempotencyKey exists, so no new one was made.',
};

export const shortenedWarnings = (text: string): Warning[] =>
  countChars(text) > LIMITS.orderChars
    ? [{ code: 'text_shortened', message: `The text was cut at ${LIMITS.orderChars} characters.` }]
    : [];

/** The open subordinate that an order is for. Part of a name is never enough. */
export async function orderTarget(db: Database, call: ToolCall, wanted: string): Promise<{ instanceId: string }> {
  // The owner is above every agent, and names one only by an id that the board has checked.
  if (call.leadId === OWNER) return { instanceId: wanted };
  return findOpenSubordinate(db, call, wanted, await readSubtree(db, call.workspace.id, call.leadId), false);
}

/** Stores a goal or a prompt, once for each idempotency key. */
export async function issueOrder(call: ToolCall, wanted: string, order: NewOrder): Promise<Issued> {
  const { workspace, leadId } = call;
  const issued = await workspace.appender.command(async (locked, record): Promise<Issued> => {
    const { instanceId } = await orderTarget(locked, call, wanted);
    const key = order.idempotencyKey;
    const sameKey = key === undefined ? [] : await findOrders(locked, workspace.id, leadId, 'idempotency_key', key);
    const earlier = sameKey.find((each) => each.instanceId === instanceId && each.kind === order.kind);
    if (earlier)
      return { instanceId, orderId: earlier.orderId, runId: earlier.runId ?? undefined, warnings: [REPEATED] };

    const waiting = (await pendingOrders(locked, workspace.id, instanceId)).filter(({ kind }) => kind !== 'stop');
    if (waiting.length >= LIMITS.pendingOrders) {
      throw new Refusal(
        'inbox_full',
        `The agent has ${waiting.length} orders that it has not accepted; wait for it, or withdraw some with stop_work.`,
      );
    }
    const orderId = newId('ord');
    await record(instanceId, { type: 'order.issued', data: { orderId, by: leadId, ...order } });
    return {
      instanceId,
      orderId,
      runId: order.runId,
      warnings: shortenedWarnings(order.objective ?? order.text ?? ''),
    };
  });
  const delivery = await deliveryWarnings(workspace, issued.instanceId, order.kind, issued.orderId);
  return { ...issued, warnings: [...call.warnings, ...issued.warnings, ...delivery] };
}
