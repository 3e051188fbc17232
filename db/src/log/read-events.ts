import type { StoredEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from './milliseconds.ts';

export interface EventRange {
  after: number;
  upTo?: number;
  instanceId?: string;
  types?: string[];
  limit: number;
  /** Of stored, compressed data. The first event is read whatever its size. */
  maxBytes?: number;
}

const DEFAULT_BYTES = 2 * 1024 * 1024;

/** The next events in order, without message bodies. It may give fewer than `limit` though more follow. */
export async function readEvents(db: Database, workspaceId: number, range: EventRange): Promise<StoredEvent[]> {
  const { after, upTo = Number.MAX_SAFE_INTEGER, instanceId, types, limit, maxBytes = DEFAULT_BYTES } = range;
  const { rows } = await sql<StoredEvent>`
    select position, instance_id as "instanceId", type, version, ${milliseconds('at')} as at,
           ${milliseconds('recorded_at')} as "recordedAt", data::text
    from (
      select *, sum(pg_column_size(data)) over (order by position rows unbounded preceding) - pg_column_size(data) as bytes_before
      from events
      where workspace_id = ${workspaceId} and position > ${after} and position <= ${upTo}
        ${instanceId === undefined ? sql`` : sql`and instance_id = ${instanceId}`}
        ${types === undefined ? sql`` : sql`and type = any (${types})`}
      order by position limit ${limit}
    ) batch
    where bytes_before < ${maxBytes}
    order by position`.execute(db);
  return rows;
}
