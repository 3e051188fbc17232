import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { DeliveryState } from '../tables.ts';

export interface Delivery {
  id: string;
  type: string;
  state: DeliveryState;
  attempts: number;
  /** Why the last attempt failed. */
  error: string | null;
  createdAt: Date;
}

const COLUMNS = ['id', 'type', 'state', 'attempts', 'error', 'created_at as createdAt'] as const;

/** Gives its id, or nothing where the workspace has no webhook. */
export async function addDelivery(
  db: Database,
  workspaceId: number,
  type: string,
  body: string,
): Promise<string | undefined> {
  const { rows } = await sql<{ id: string }>`
    insert into webhook_deliveries (workspace_id, type, body)
    select workspace_id, ${type}, ${body} from webhooks where workspace_id = ${workspaceId} for key share
    returning id`.execute(db);
  return rows[0]?.id;
}

export function findDelivery(db: Database, workspaceId: number, id: string): Promise<Delivery | undefined> {
  return db
    .selectFrom('webhook_deliveries')
    .select(COLUMNS)
    .where('workspace_id', '=', workspaceId)
    .where('id', '=', id)
    .executeTakeFirst();
}

export function latestDeliveries(db: Database, workspaceId: number, limit: number): Promise<Delivery[]> {
  return db
    .selectFrom('webhook_deliveries')
    .select(COLUMNS)
    .where('workspace_id', '=', workspaceId)
    .orderBy('created_at', 'desc')
    .limit(limit)
    .execute();
}

export async function forgetOldDeliveries(db: Database, workspaceId: number, days: number): Promise<void> {
  await sql`
    delete from webhook_deliveries
    where workspace_id = ${workspaceId} and created_at < now() - make_interval(days => ${days}) and state <> 'pending'`.execute(
    db,
  );
}
