import type { StoredEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { milliseconds } from '../../log/milliseconds.ts';

const BATCH_AGENTS = 200;
const BATCH_EVENTS = 1000;
const BATCH_BYTES = 1024 * 1024;

/** These agents' events within a range of the log: all of one agent's, then all of the next's. A batch is one short query. */
export async function* eventsByAgent(
  db: Database,
  workspaceId: number,
  instanceIds: string[],
  range: { after: number; upTo: number },
): AsyncGenerator<StoredEvent[]> {
  let index = 0;
  let { after } = range;
  while (index < instanceIds.length && range.after < range.upTo) {
    const ids = instanceIds.slice(index, index + BATCH_AGENTS);
    const { rows } = await sql<StoredEvent>`
      select position, id as "instanceId", type, version, ${milliseconds('at')} as at,
             ${milliseconds('recorded_at')} as "recordedAt", data::text
      from (
        select *, sum(pg_column_size(data)) over (order by n, position rows unbounded preceding) - pg_column_size(data) as bytes_before
        from unnest(${ids}::text[]) with ordinality as agent (id, n), lateral (
          select position, type, version, at, recorded_at, data from events
          where workspace_id = ${workspaceId} and instance_id = agent.id collate "C"
            and position > case when n = 1 then ${after}::bigint else ${range.after}::bigint end and position <= ${range.upTo}
          order by position limit ${sql.lit(BATCH_EVENTS)}
        ) own
        order by n, position limit ${sql.lit(BATCH_EVENTS)}
      ) batch
      where bytes_before < ${BATCH_BYTES}
      order by n, position`.execute(db);
    const last = rows.at(-1);
    index += last ? ids.indexOf(last.instanceId) : ids.length;
    after = last?.position ?? range.after;
    if (last) yield rows;
  }
}
