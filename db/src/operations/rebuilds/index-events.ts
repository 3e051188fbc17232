import { EVENT_VERSION, NO_AGENT, type StoredEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { STORED_EVENT } from '../../log/read-events.ts';

/** Unpacking every large event of a range could take minutes. LZ4 packs 255 to 1 at most, so this errs by 26 times at worst. */
const LIKELY_BYTES = sql`pg_column_size(data) * case when pg_column_compression(data) is null then 1 else 10 end`;

export type IndexEntry = [position: number, bytes: number];

interface EventIndex {
  /** For each agent, its events in order. */
  agents: IndexEntry[][];
  /** The position of the first event that a newer release wrote. */
  firstNewer?: number;
}

/** Whose the events in a range of the log are, and about how large. */
export async function indexEvents(db: Database, workspaceId: number, after: number, upTo: number): Promise<EventIndex> {
  // `offset 0` keeps the events' data out of the sort.
  const { rows } = await sql<{ agents: IndexEntry[][] | null; newer: number | null }>`
    select json_agg(entries) filter (where instance_id <> ${NO_AGENT}) as agents, min(newer) as newer from (
      select instance_id, array_agg(entry) as entries, min(newer) as newer from (
        select instance_id, array[position, ${LIKELY_BYTES}] as entry, case when version > ${EVENT_VERSION} then position end as newer
        from events where workspace_id = ${workspaceId} and position > ${after} and position <= ${upTo} offset 0
      ) event
      group by instance_id
    ) agent`.execute(db);
  const agents = rows[0]?.agents?.map((own) => own.sort((one, other) => one[0] - other[0])) ?? [];
  return { agents, firstNewer: rows[0]?.newer ?? undefined };
}

/** These events, in the same order. */
export async function readIndexed(db: Database, workspaceId: number, entries: IndexEntry[]): Promise<StoredEvent[]> {
  const { rows } = await sql<StoredEvent>`
    select ${STORED_EVENT} from unnest(${entries.map(([position]) => position)}::bigint[]) with ordinality as ref (wanted, n),
      lateral (select * from events where workspace_id = ${workspaceId} and position = wanted limit 1) event
    order by n`.execute(db);
  return rows;
}
