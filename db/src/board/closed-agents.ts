import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { eventsAfter } from '../log/events-after.ts';

export async function listClosed(db: Database, workspaceId: number): Promise<string[]> {
  const rows = await db
    .selectFrom('agents')
    .select('instance_id')
    .where('workspace_id', '=', workspaceId)
    .where('closed', '=', true)
    .execute();
  return rows.map((row) => row.instance_id);
}

/** How many agents are closed, and whether any of them has an event after a position. */
export async function readClosedSince(
  db: Database,
  workspaceId: number,
  after: number,
): Promise<{ count: number; changed: boolean }> {
  const closed = sql`from agents where workspace_id = ${workspaceId} and closed`;
  const { rows } = await sql<{ count: number; changed: boolean }>`
    select (select count(*) ${closed}) as count, exists (
      select from (select distinct instance_id as id from ${eventsAfter(workspaceId, after)}) reporting,
        lateral (select ${closed} and instance_id = id limit 1) agent
    ) as changed`.execute(db);
  return rows[0] as { count: number; changed: boolean };
}
