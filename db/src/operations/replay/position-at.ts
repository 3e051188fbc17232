import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';

/** The position of the last event recorded by this time, or 0. Recorded times never decrease, so it bisects the log. */
export async function positionAt(db: Database, workspaceId: number, time: number): Promise<number> {
  const { rows } = await sql<{ position: number }>`
    with recursive search (low, high) as (
      select 0::bigint, position from log_heads where workspace_id = ${workspaceId}
      union all
      select case when reached then middle else low end, case when reached then high else middle - 1 end
      from search, lateral (select (low + high + 1) / 2 as middle) half, lateral (
        select recorded_at <= to_timestamp(${time}::float8 / 1000) as reached
        from events where workspace_id = ${workspaceId} and position = middle limit 1
      ) probe
      where low < high
    )
    select max(low) as position from search`.execute(db);
  return rows[0]?.position ?? 0;
}
