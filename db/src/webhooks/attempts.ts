import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { DeliveryState } from '../tables.ts';

export interface DeliveryRef {
  workspaceId: number;
  id: string;
}

export interface Attempt extends DeliveryRef {
  /** From 1. */
  number: number;
  type: string;
  body: string;
  url: string;
  secret: string;
}

const fromNow = (ms: number): RawBuilder<Date> => sql`now() + ${ms} * interval '1 millisecond'`;

/** Pending deliveries to hand to the queue. Each comes up again later, in case the queue has lost it. */
export async function takeOffers(db: Database, againInMs: number, limit: number): Promise<DeliveryRef[]> {
  const { rows } = await sql<DeliveryRef>`
    with taken as (
      update webhook_deliveries set offer_at = ${fromNow(againInMs)}
      where (workspace_id, id) in (
        select workspace_id, id from webhook_deliveries where state = 'pending' and offer_at <= now()
        order by offer_at limit ${limit} for update skip locked
      )
      returning workspace_id, id, created_at
    )
    select workspace_id as "workspaceId", id from taken order by created_at`.execute(db);
  return rows;
}

/** Holds a delivery for one attempt, unless it is settled, removed or held already. */
export async function beginAttempt(
  db: Database,
  { workspaceId, id }: DeliveryRef,
  holdMs: number,
): Promise<Attempt | undefined> {
  const { rows } = await sql<Attempt>`
    update webhook_deliveries d set attempts = attempts + 1, held_until = ${fromNow(holdMs)}
    from webhooks w
    where d.workspace_id = ${workspaceId} and id = ${id} and state = 'pending' and held_until <= now()
      and w.workspace_id = d.workspace_id
    returning d.workspace_id as "workspaceId", id, attempts as number, type, body, url, secret`.execute(db);
  return rows[0];
}

export async function endAttempt(
  db: Database,
  { workspaceId, id }: DeliveryRef,
  state: DeliveryState,
  error: string | undefined,
): Promise<void> {
  await db
    .updateTable('webhook_deliveries')
    .set({ state, error: error ?? null, held_until: sql`now()`, body: state === 'pending' ? undefined : null })
    .where('workspace_id', '=', workspaceId)
    .where('id', '=', id)
    .where('state', '=', 'pending')
    .execute();
}
