import type { StoredEvent } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { STORED_EVENT } from '../../log/read-events.ts';
import { EVENTS_WITH_BODIES } from '../../log/read-log-page.ts';
import { DATA_AND_BODY_BYTES, upToBytes } from '../../log/up-to-bytes.ts';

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
  const next = sql`
    select * from ${EVENTS_WITH_BODIES} where workspace_id = ${workspaceId} and ${filter}
    order by position limit ${sql.lit(BATCH_EVENTS)}`;
  const { rows } = await sql<WholeEvent>`
    select ${STORED_EVENT}, id, hash, body from (${upToBytes(next, BATCH_BYTES, DATA_AND_BODY_BYTES)}) batch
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
