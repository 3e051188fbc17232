import { TYPES_WITH_BODY } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { EventRange } from './read-events.ts';
import { DATA_AND_BODY_BYTES, upToBytes } from './up-to-bytes.ts';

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

export const EVENTS_WITH_BODIES = sql`
  events e left join lateral (
    select body from messages
    where e.type = any (${TYPES_WITH_BODY}) and workspace_id = e.workspace_id and instance_id = e.instance_id and position = e.position
    limit 1
  ) message on true`;

/** Events as ops see them, bodies included. A page of large events ends early. */
export async function readLogPage(
  db: Database,
  workspaceId: number,
  { after, instanceId, limit }: EventRange,
): Promise<LoggedEvent[]> {
  const next = sql`
    select * from ${EVENTS_WITH_BODIES}
    where workspace_id = ${workspaceId} and position > ${after}
      ${instanceId === undefined ? sql`` : sql`and instance_id = ${instanceId}`}
    order by position limit ${limit}`;
  const { rows } = await sql<LoggedEvent>`
    select position, id, instance_id as "instanceId", type, version, at, recorded_at as "recordedAt", data, body
    from (${upToBytes(next, PAGE_BYTES, DATA_AND_BODY_BYTES)}) page
    order by position`.execute(db);
  return rows;
}
