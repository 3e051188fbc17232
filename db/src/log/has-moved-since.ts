import { hasEffects, typesWhere } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** Another command's event, or one that changes the roster or the inbox. A routine one does so only for a new run. */
const DECISIVE = typesWhere((entry) => entry.writer === 'server' || (hasEffects(entry) && entry.milestone !== 'first'));
const ROUTINE = typesWhere((entry) => hasEffects(entry) && entry.milestone === 'first');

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
      and (type = any (${DECISIVE}) or type = any (${ROUTINE}) and data->>'runId' <> ${openRunId ?? ''})
    order by position limit 1`.execute(db);
  return rows.length > 0;
}
