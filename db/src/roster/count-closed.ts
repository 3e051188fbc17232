import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { withLeadsUnder } from './subtree.ts';

/** How many of a Lead's direct reports are closed, or with `all` how many at any depth. */
export async function countClosed(
  db: Database,
  workspaceId: number,
  leadId: string,
  within: 'direct' | 'all' = 'direct',
): Promise<number> {
  const closedUnder = (lead: unknown): unknown =>
    sql`select count(*) from agents where workspace_id = ${workspaceId} and supervisor_id = ${lead} and closed = true`;
  const { rows } = await (within === 'all'
    ? sql<{ count: number }>`${withLeadsUnder(workspaceId, leadId)}
        select sum((${closedUnder(sql`lead_id`)}))::int as count from leads`
    : sql<{ count: number }>`${closedUnder(leadId)}`
  ).execute(db);
  return rows[0]?.count ?? 0;
}
