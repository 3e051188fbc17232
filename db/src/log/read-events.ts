import type { StoredEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { textArray } from '../connection/text-array.ts';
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

export interface EventRef {
  instanceId: string;
  position: number;
}

/** How much data one read of the log should bring into memory. */
export const READ_BYTES = 2 * 1024 * 1024;

/** The columns of a `StoredEvent`. */
export const STORED_EVENT = sql`
  position, instance_id as "instanceId", type, version, ${milliseconds('at')} as at,
  ${milliseconds('recorded_at')} as "recordedAt", data::text`;

/** The next events in order, without message bodies. It may give fewer than `limit` though more follow. */
export async function readEvents(db: Database, workspaceId: number, range: EventRange): Promise<StoredEvent[]> {
  const { after, upTo = Number.MAX_SAFE_INTEGER, instanceId, types, limit, maxBytes = READ_BYTES } = range;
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

/**
 * These events, in the same order. For a workspace that its statistics do not know, as after an import, Postgres takes
 * the index by agent, and would walk all of it for each event if the agent were not named.
 */
export async function readEventsAt(db: Database, workspaceId: number, refs: EventRef[]): Promise<StoredEvent[]> {
  if (refs.length === 0) return [];
  const [ids, positions] = [refs.map((ref) => ref.instanceId), refs.map((ref) => ref.position)];
  const { rows } = await sql<StoredEvent>`
    select ${STORED_EVENT} from unnest(${textArray(ids)}, ${positions}::bigint[]) with ordinality as ref (agent, wanted, n), lateral (
      select * from events where workspace_id = ${workspaceId} and instance_id = agent collate "C" and position = wanted limit 1
    ) event
    order by n`.execute(db);
  return rows;
}
