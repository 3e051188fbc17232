import { EVENT_VERSION, NO_AGENT } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import type { EventRef } from '../../log/read-events.ts';

/** Unpacking every large event of a range could take minutes. LZ4 packs 255 to 1 at most, so this errs by 26 times at worst. */
const LIKELY_BYTES = sql`pg_column_size(data) * case when pg_column_compression(data) is null then 1 else 10 end`;

export interface IndexEntry extends EventRef {
  bytes: number;
}

interface EventIndex {
  /** For each agent, its events in order. */
  agents: IndexEntry[][];
  /** The position of the first event that a newer release wrote, or infinity. */
  firstNewer: number;
}

/** Whose the events in a range of the log are, and about how large. */
export async function indexEvents(db: Database, workspaceId: number, after: number, upTo: number): Promise<EventIndex> {
  // `offset 0` keeps the events' data out of the sort.
  const { rows } = await sql<{ instanceId: string; entries: [number, number][]; newer: number | null }>`
    select instance_id as "instanceId", json_agg(entry) as entries, min(newer) as newer from (
      select instance_id, array[position, ${LIKELY_BYTES}] as entry, case when version > ${EVENT_VERSION} then position end as newer
      from events where workspace_id = ${workspaceId} and position > ${after} and position <= ${upTo} offset 0
    ) event
    group by instance_id`.execute(db);
  const agents = rows
    .filter(({ instanceId }) => instanceId !== NO_AGENT)
    .map(({ instanceId, entries }) =>
      entries.sort((one, other) => one[0] - other[0]).map(([position, bytes]) => ({ instanceId, position, bytes })),
    );
  const firstNewer = rows.reduce((first, { newer }) => Math.min(first, newer ?? Infinity), Infinity);
  return { agents, firstNewer };
}
