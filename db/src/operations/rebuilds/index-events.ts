import { EVENT_VERSION, NO_AGENT, type StoredEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { READ_BYTES, STORED_EVENT } from '../../log/read-events.ts';
import { upToBytes } from '../../log/up-to-bytes.ts';

interface EventIndex {
  /** For each agent, the positions of its events, in order. */
  agents: number[][];
  /** The position of the first event that a newer release wrote. */
  firstNewer?: number;
}

/** Whose the events in a range of the log are. It reads none of their data. */
export async function indexEvents(db: Database, workspaceId: number, after: number, upTo: number): Promise<EventIndex> {
  const { rows } = await sql<{ agents: number[][] | null; newer: number | null }>`
    select json_agg(positions) filter (where instance_id <> ${NO_AGENT}) as agents, min(newer) as newer from (
      select instance_id, array_agg(position) as positions, min(position) filter (where version > ${EVENT_VERSION}) as newer
      from events where workspace_id = ${workspaceId} and position > ${after} and position <= ${upTo}
      group by instance_id
    ) agent`.execute(db);
  const agents = rows[0]?.agents?.map((own) => own.sort((one, other) => one - other)) ?? [];
  return { agents, firstNewer: rows[0]?.newer ?? undefined };
}

/** The events at these positions, in the same order. Where they are large, it gives only the first few. */
export async function readIndexed(db: Database, workspaceId: number, positions: number[]): Promise<StoredEvent[]> {
  const wanted = sql`
    select n, event.* from unnest(${positions}::bigint[]) with ordinality as ref (wanted, n),
      lateral (select * from events where workspace_id = ${workspaceId} and position = wanted limit 1) event
    order by n`;
  const { rows } = await sql<StoredEvent>`
    select ${STORED_EVENT} from (${upToBytes(wanted, READ_BYTES)}) batch order by n`.execute(db);
  return rows;
}
