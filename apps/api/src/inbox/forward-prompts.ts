import { type Database, newId, pendingOrders, readInbox } from '@muster/db';
import type { Order } from '@muster/domain';
import type { Workspace } from '../workspace/workspaces.ts';

interface Move {
  conversationId: string;
  from: string;
  to: string;
}

/** A conversation has been resumed in another seat, and the prompts that wait for it in its former one follow it. */
export async function forwardPrompts(workspace: Workspace, { conversationId, from, to }: Move): Promise<void> {
  const waiting = async (db: Database): Promise<Order[]> =>
    (await readInbox(db, workspace.id, from)).orders.filter((order) => order.conversationId === conversationId);
  if (from === to || (await waiting(workspace.db)).length === 0) return;
  await workspace.appender.command(async (locked, record) => {
    const givers = new Map((await pendingOrders(locked, workspace.id, from)).map(({ orderId, by }) => [orderId, by]));
    for (const { orderId, text } of await waiting(locked)) {
      const by = givers.get(orderId) as string;
      await record(from, { type: 'order.withdrawn', data: { orderId, by, movedTo: to } });
      await record(to, {
        type: 'order.issued',
        data: { orderId: newId('ord'), kind: 'prompt', by, conversationId, text },
      });
    }
  });
}
