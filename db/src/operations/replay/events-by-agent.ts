import type { StoredEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { STORED_EVENT } from '../../log/read-events.ts';
import { upToBytes } from '../../log/up-to-bytes.ts';

const BATCH_AGENTS = 200;
const BATCH_BYTES = 1024 * 1024;

export interface AgentRange {
  /** The position after which an agent's events are wanted. */
  after(instanceId: string): number;
  upTo: number;
  batchEvents?: number;
}

/** These agents' events within a range of the log: all of one agent's, then all of the next's. A batch is one short query. */
export async function* eventsByAgent(
  db: Database,
  workspaceId: number,
  instanceIds: string[],
  { after, upTo, batchEvents = 1000 }: AgentRange,
): AsyncGenerator<StoredEvent[]> {
  const wanted = instanceIds.filter((instanceId) => after(instanceId) < upTo);
  let last: StoredEvent | undefined;
  for (let index = 0; index < wanted.length; ) {
    const ids = wanted.slice(index, index + BATCH_AGENTS);
    const starts = ids.map((id) => (id === last?.instanceId ? last.position : after(id)));
    const next = sql`
      select n, own.* from unnest(${ids}::text[], ${starts}::bigint[]) with ordinality as agent (wanted, start, n), lateral (
        select * from events
        where workspace_id = ${workspaceId} and instance_id = wanted collate "C" and position > start and position <= ${upTo}
        order by position limit ${sql.lit(batchEvents)}
      ) own
      order by n, position limit ${sql.lit(batchEvents)}`;
    const { rows } = await sql<StoredEvent>`
      select ${STORED_EVENT} from (${upToBytes(next, BATCH_BYTES)}) batch order by n, position`.execute(db);
    last = rows.at(-1);
    index += last ? ids.indexOf(last.instanceId) : ids.length;
    if (last) yield rows;
  }
}
