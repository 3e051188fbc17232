import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';

/** Sets these advisory locks apart from any others. */
const PRESENCE_LOCK = 7420;

/** A heartbeat has `everySeconds`; anything else is an inbox poll. */
export interface Touch {
  instanceId: string;
  everySeconds?: number;
}

/**
 * Writers of one workspace take turns and read the clock in their turn, so commit order is the order of `seen_at`.
 * The commit does not wait for the disk: the next heartbeat repairs one that a crash loses.
 */
export async function touchPresence(db: Database, workspaceId: number, touches: Touch[]): Promise<void> {
  await sql`
    insert into presence (workspace_id, instance_id, seen_at, heartbeat_at, every_seconds, inbox_at)
    select ${workspaceId}, instance_id, now, case when count(every) > 0 then now else 0 end, coalesce(max(every), 0),
           case when bool_or(every is null) then now else 0 end
    from unnest(${touches.map(({ instanceId }) => instanceId)}::text[], ${touches.map(({ everySeconds }) => everySeconds)}::float8[])
        as touch (instance_id, every),
      (select ${milliseconds("date_trunc('milliseconds', clock_timestamp())")} as now, set_config('synchronous_commit', 'off', true)
       from (select pg_advisory_xact_lock(${PRESENCE_LOCK}, ${workspaceId}) offset 0) turn offset 0) clock
    group by instance_id, now
    on conflict (workspace_id, instance_id) do update set
      seen_at = greatest(presence.seen_at, excluded.seen_at),
      heartbeat_at = greatest(presence.heartbeat_at, excluded.heartbeat_at),
      every_seconds = case when excluded.heartbeat_at > 0 then excluded.every_seconds else presence.every_seconds end,
      inbox_at = greatest(presence.inbox_at, excluded.inbox_at)`.execute(db);
}
