import type { Order } from '@muster/domain';
import type { Database } from '../connection/open-database.ts';

export interface IssuedOrder {
  instanceId: string;
  orderId: string;
  kind: Order['kind'];
  runId: string | null;
  by: string;
  position: number;
}

const COLUMNS = [
  'instance_id as instanceId',
  'order_id as orderId',
  'kind',
  'run_id as runId',
  'issued_by as by',
  'position',
] as const;

/** The orders that one Lead gave under a batch name or an idempotency key, oldest first. */
export function findOrders(
  db: Database,
  workspaceId: number,
  leadId: string,
  by: 'batch' | 'idempotency_key',
  value: string,
): Promise<IssuedOrder[]> {
  return db
    .selectFrom('orders')
    .select(COLUMNS)
    .where('workspace_id', '=', workspaceId)
    .where(by, '=', value)
    .where('issued_by', '=', leadId)
    .orderBy('position')
    .execute();
}

export function pendingOrders(db: Database, workspaceId: number, instanceId: string): Promise<IssuedOrder[]> {
  return db
    .selectFrom('orders')
    .select(COLUMNS)
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .where((row) => row.ref('pending'))
    .execute();
}

/** The agents that these runs were delegated to. */
export function findGoals(
  db: Database,
  workspaceId: number,
  runIds: string[],
): Promise<{ instanceId: string; runId: string | null }[]> {
  return db
    .selectFrom('orders')
    .select(['instance_id as instanceId', 'run_id as runId'])
    .where('workspace_id', '=', workspaceId)
    .where((row) => row('run_id', '=', row.fn.any(row.val(runIds))))
    .where('kind', '=', 'goal')
    .execute();
}
