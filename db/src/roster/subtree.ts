import type { Named } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** A `with` clause whose `leads` are this Lead and each agent below it that has had subordinates, with their depth. */
export function withLeadsUnder(workspaceId: number, leadId: string): RawBuilder<unknown> {
  return sql`
    with recursive leads (lead_id, depth) as (
      select ${leadId}::text collate "C", 0
      union all
      select below.instance_id, depth + 1 from leads, lateral (
        select instance_id from agents where workspace_id = ${workspaceId} and supervisor_id = lead_id and leads offset 0
      ) below
    )`;
}

export interface Subordinate {
  instanceId: string;
  name: string;
  supervisorId: string;
  seq: number;
  depth: number;
  closed: boolean;
}

/** A Lead's subordinates at any depth, from the roster alone: the open ones, the closed ones, or all with the open first. */
export async function readSubtree(
  db: Database,
  workspaceId: number,
  leadId: string,
  which: 'open' | 'closed' | 'all' = 'open',
): Promise<Subordinate[]> {
  const { rows } = await sql<Subordinate>`
    ${withLeadsUnder(workspaceId, leadId)}
    select instance_id as "instanceId", name, lead_id as "supervisorId", seq, depth + 1 as depth, closed
    from leads, lateral (
      select * from agents where workspace_id = ${workspaceId} and supervisor_id = lead_id ${which === 'all' ? sql`` : sql`and closed = ${which === 'closed'}`} offset 0
    ) below
    order by closed, seq`.execute(db);
  return rows;
}

/** Every agent that has been under this Lead, or without one every agent of the workspace, closed or not. */
export function readEveryAgent(db: Database, workspaceId: number, leadId?: string): Promise<Named[]> {
  if (leadId !== undefined) return readSubtree(db, workspaceId, leadId, 'all');
  return db
    .selectFrom('agents')
    .select(['instance_id as instanceId', 'name'])
    .where('workspace_id', '=', workspaceId)
    .execute();
}
