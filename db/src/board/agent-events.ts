import { type StoredEvent, typesWhere } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { STORED_EVENT } from '../log/read-events.ts';

const MILESTONES = typesWhere(({ milestone }) => milestone !== false);
const ROUTINE = typesWhere(({ milestone }) => milestone === 'first');

/**
 * The events that shape an agent's runs, items, pauses, acts and orders, in order. Of a stream of progress it keeps
 * the first, which alone can open a run or end a pause.
 */
export async function readMilestones(
  db: Database,
  workspaceId: number,
  instanceId: string,
  { after, upTo }: { after: number; upTo: number },
): Promise<StoredEvent[]> {
  const { rows } = await sql<StoredEvent>`
    select ${STORED_EVENT}
    from (
      select *, type = any (${ROUTINE}) and lag(type, 1, '') over earlier = type
        and lag(data ->> 'runId') over earlier is not distinct from data ->> 'runId' as routine
      from events
      where workspace_id = ${workspaceId} and instance_id = ${instanceId}
        and position > ${after} and position <= ${upTo} and type = any (${MILESTONES})
      window earlier as (order by position)
    ) own
    where not routine
    order by position`.execute(db);
  return rows;
}

export interface EventWithBody extends StoredEvent {
  /** Null for any event but a message, and for a pruned one. */
  body: string | null;
}

/** The newest events before a position, of one agent or of any, newest first and with their bodies. */
export async function readEventsBefore(
  db: Database,
  workspaceId: number,
  { instanceId, before, limit, bodyChars }: { instanceId?: string; before: number; limit: number; bodyChars: number },
): Promise<EventWithBody[]> {
  const { rows } = await sql<EventWithBody>`
    select ${STORED_EVENT}, (
      select left(body, ${bodyChars}) from messages
      where workspace_id = e.workspace_id and instance_id = e.instance_id and position = e.position
    ) as body
    from events e
    where workspace_id = ${workspaceId} and position < ${before}
      ${instanceId === undefined ? sql`` : sql`and instance_id = ${instanceId}`}
    order by position desc limit ${limit}`.execute(db);
  return rows;
}
