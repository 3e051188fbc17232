import { TYPES_WITH_BODY } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { EventRange } from './read-events.ts';

export interface LoggedEvent {
  position: number;
  id: string | null;
  instanceId: string;
  type: string;
  version: number;
  at: Date;
  recordedAt: Date;
  data: Record<string, unknown>;
  /** Null for any event but a message, and for a pruned one. */
  body: string | null;
}

const PAGE_BYTES = 8 * 1024 * 1024;

/** Events as ops see them, bodies included. A page of large events ends early. */
export async function readLogPage(
  db: Database,
  workspaceId: number,
  { after, instanceId, limit }: EventRange,
): Promise<LoggedEvent[]> {
  const { rows } = await sql<LoggedEvent>`
    select position, id, instance_id as "instanceId", type, version, at, recorded_at as "recordedAt", data, body
    from (
      select e.*, m.body,
        sum(pg_column_size(e.data) + coalesce(octet_length(m.body), 0))
          over (order by e.position rows between unbounded preceding and 1 preceding) as bytes_before
      from events e
      left join lateral (
        select body from messages
        where e.type = any (${TYPES_WITH_BODY}) and workspace_id = e.workspace_id and instance_id = e.instance_id and position = e.position
        limit 1
      ) m on true
      where e.workspace_id = ${workspaceId} and e.position > ${after}
        ${instanceId === undefined ? sql`` : sql`and e.instance_id = ${instanceId}`}
      order by e.position limit ${limit}
    ) page
    where coalesce(bytes_before, 0) < ${PAGE_BYTES}
    order by position`.execute(db);
  return rows;
}
