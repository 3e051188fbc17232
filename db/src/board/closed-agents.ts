import { typesWhere } from '@muster/domain';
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

const PLACING = typesWhere(({ effects }) => 'place' in effects);

interface ClosedSince {
  count: number;
  changed: boolean;
  /** An agent, open or closed, has been given a name or a supervisor. */
  regrouped: boolean;
}

/** How many agents are closed, and whether any of them has an event after a position. */
export async function readClosedSince(db: Database, workspaceId: number, after: number): Promise<ClosedSince> {
  const closed = sql`from agents where workspace_id = ${workspaceId} and closed`;
  const { rows } = await sql<ClosedSince>`
    select (select count(*) ${closed}) as count, exists (
      select from (select distinct instance_id as id from ${eventsAfter(workspaceId, after)}) reporting,
        lateral (select ${closed} and instance_id = id limit 1) agent
    ) as changed, exists (select from ${eventsAfter(workspaceId, after, PLACING)}) as regrouped`.execute(db);
  return rows[0] as ClosedSince;
}
