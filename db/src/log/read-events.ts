import type { StoredEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from './milliseconds.ts';
import { upToBytes } from './up-to-bytes.ts';

export interface EventRange {
  after: number;
  upTo?: number;
  instanceId?: string;
  types?: string[];
  limit: number;
  /** Of their data. The first event is read whatever its size. */
  maxBytes?: number;
}

const DEFAULT_BYTES = 2 * 1024 * 1024;

/** The columns of a `StoredEvent`. */
export const STORED_EVENT = sql`
  position, instance_id as "instanceId", type, version, ${milliseconds('at')} as at,
  ${milliseconds('recorded_at')} as "recordedAt", data::text`;

/** The next events in order, without message bodies. It may give fewer than `limit` though more follow. */
export async function readEvents(db: Database, workspaceId: number, range: EventRange): Promise<StoredEvent[]> {
  const { after, upTo = Number.MAX_SAFE_INTEGER, instanceId, types, limit, maxBytes = DEFAULT_BYTES } = range;
  const next = sql`
    select * from events
    where workspace_id = ${workspaceId} and position > ${after} and position <= ${upTo}
      ${instanceId === undefined ? sql`` : sql`and instance_id = ${instanceId}`}
      ${types === undefined ? sql`` : sql`and type = any (${types})`}
    order by position limit ${limit}`;
  const { rows } = await sql<StoredEvent>`
    select ${STORED_EVENT} from (${upToBytes(next, maxBytes)}) batch order by position`.execute(db);
  return rows;
}
