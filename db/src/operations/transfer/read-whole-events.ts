import { type StoredEvent, TYPES_WITH_BODY } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { milliseconds } from '../../log/milliseconds.ts';

/** All that the log holds of an event. */
export interface WholeEvent extends StoredEvent {
  id: string | null;
  hash: string | null;
  /** Null for any event but a message, and for a pruned one. */
  body: string | null;
}

const BATCH_EVENTS = 1000;
const BATCH_BYTES = 2 * 1024 * 1024;

async function readBatch(db: Database, workspaceId: number, filter: RawBuilder<unknown>): Promise<WholeEvent[]> {
  const { rows } = await sql<WholeEvent>`
    select position, instance_id as "instanceId", id, hash, type, version, ${milliseconds('at')} as at,
           ${milliseconds('recorded_at')} as "recordedAt", data::text, body
    from (
      select e.*, body, sum(pg_column_size(data) + coalesce(octet_length(body), 0))
        over (order by position rows between unbounded preceding and 1 preceding) as bytes_before
      from events e left join lateral (
        select body from messages
        where e.type = any (${TYPES_WITH_BODY}) and workspace_id = e.workspace_id and instance_id = e.instance_id and position = e.position
        limit 1
      ) message on true
      where workspace_id = ${workspaceId} and ${filter}
      order by position limit ${sql.lit(BATCH_EVENTS)}
    ) batch
    where coalesce(bytes_before, 0) < ${BATCH_BYTES}
    order by position`.execute(db);
  return rows;
}

/** A range of the log in order. A batch is one short query. */
export async function* wholeEvents(
  db: Database,
  workspaceId: number,
  range: { after: number; upTo: number },
): AsyncGenerator<WholeEvent[]> {
  for (let { after } = range; after < range.upTo; ) {
    const upTo = Math.min(range.upTo, after + BATCH_EVENTS);
    const events = await readBatch(db, workspaceId, sql`position > ${after} and position <= ${upTo}`);
    after = events.at(-1)?.position ?? upTo;
    yield events;
  }
}

/** The events at these positions, which must ascend. */
export async function* wholeEventsAt(
  db: Database,
  workspaceId: number,
  positions: number[],
): AsyncGenerator<WholeEvent[]> {
  for (let start = 0; start < positions.length; ) {
    const wanted = positions.slice(start, start + BATCH_EVENTS);
    const events = await readBatch(db, workspaceId, sql`position = any (${wanted})`);
    start += events.length || wanted.length;
    yield events;
  }
}
