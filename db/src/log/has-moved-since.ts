import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** Whether an event after `after` could overturn a decision that was made on the agent's state at that position. */
export async function hasMovedSince(
  db: Database,
  workspaceId: number,
  instanceId: string,
  after: number,
  openRunId?: string,
): Promise<boolean> {
  const { rows } = await sql`
    select from events
    where workspace_id = ${workspaceId} and instance_id = ${instanceId} and position > ${after}
      and (type in ('run.started', 'run.ended', 'order.issued', 'order.accepted', 'agent.changed', 'agent.closed', 'acts.acknowledged')
        or type = 'run.progressed' and data->>'runId' <> ${openRunId ?? ''})
    order by position limit 1`.execute(db);
  return rows.length > 0;
}
