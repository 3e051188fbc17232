import { NO_PRESENCE, type Presence } from '@muster/domain';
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
 * One writer of a workspace at a time reads the clock and writes, so commit order is the order of `seen_at`.
 * The commit does not wait for the disk: the next heartbeat repairs one that a crash loses.
 * It gives those of the agents that had retired.
 */
export async function touchPresence(db: Database, workspaceId: number, touches: Touch[]): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`
    with touched as (insert into presence (workspace_id, instance_id, seen_at, heartbeat_at, every_seconds, inbox_at)
    select ${workspaceId}, instance_id, now, case when count(every) > 0 then now else 0 end, coalesce(max(every), 0),
           case when bool_or(every is null) then now else 0 end
    from unnest(${touches.map(({ instanceId }) => instanceId)}::text[], ${touches.map(({ everySeconds }) => everySeconds)}::float8[])
        as touch (instance_id, every),
      (select ${milliseconds("greatest(date_trunc('milliseconds', clock_timestamp()), recorded_at)")} as now,
         set_config('synchronous_commit', 'off', true)
       from (select recorded_at, pg_advisory_xact_lock(${PRESENCE_LOCK}, ${workspaceId})
             from log_heads where workspace_id = ${workspaceId} offset 0) locked offset 0) clock
    group by instance_id, now
    on conflict (workspace_id, instance_id) do update set
      seen_at = greatest(presence.seen_at, excluded.seen_at),
      heartbeat_at = greatest(presence.heartbeat_at, excluded.heartbeat_at),
      every_seconds = case when excluded.heartbeat_at > 0 then excluded.every_seconds else presence.every_seconds end,
      inbox_at = greatest(presence.inbox_at, excluded.inbox_at)
    returning instance_id)
    select instance_id as id from touched, lateral (
      select from agents where workspace_id = ${workspaceId} and instance_id = touched.instance_id and retired limit 1
    ) agent`.execute(db);
  return rows.map(({ id }) => id);
}

export type SeenRow = [instanceId: string, seenAt: number, heartbeatAt: number, everySeconds: number];

/** Everyone in the workspace who was seen at this time or later. */
export async function readPresenceSince(db: Database, workspaceId: number, since: number): Promise<SeenRow[]> {
  const { rows } = await sql<{ seen: SeenRow[] | null }>`
    select json_agg(json_build_array(instance_id, seen_at, heartbeat_at, every_seconds)) as seen
    from presence where workspace_id = ${workspaceId} and seen_at >= ${since}`.execute(db);
  return rows[0]?.seen ?? [];
}

export async function readPresence(db: Database, workspaceId: number, instanceId: string): Promise<Presence> {
  const row = await db
    .selectFrom('presence')
    .select(['seen_at as seenAt', 'heartbeat_at as heartbeatAt', 'every_seconds as everySeconds'])
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .executeTakeFirst();
  return row ?? NO_PRESENCE;
}

/** In milliseconds since 1970; 0 for never. */
export async function lastInboxPoll(db: Database, workspaceId: number, instanceId: string): Promise<number> {
  const row = await db
    .selectFrom('presence')
    .select('inbox_at')
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .executeTakeFirst();
  return row?.inbox_at ?? 0;
}
