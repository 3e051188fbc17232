import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';

/** A smaller step back, as NTP makes them, passes unnoticed. */
const SLACK = sql`interval '1 second'`;

/** A log's time never goes back. So once Postgres's clock has been ahead and returned, the log is ahead of it. */
export interface LogAhead {
  workspaceId: number;
  /** The log's time. */
  time: number;
  aheadMs: number;
}

export async function logsAhead(db: Database): Promise<LogAhead[]> {
  const { rows } = await sql<LogAhead>`
    select workspace_id as "workspaceId", ${milliseconds('recorded_at')} as time,
      ${milliseconds('recorded_at')} - ${milliseconds('clock_timestamp()')} as "aheadMs"
    from log_heads where recorded_at > clock_timestamp() + ${SLACK}`.execute(db);
  return rows;
}

export async function advanceLogTime(db: Database, workspaceId: number, time: number): Promise<void> {
  await sql`
    update log_heads set recorded_at = greatest(recorded_at, to_timestamp(${Math.floor(time)}::float8 / 1000))
    where workspace_id = ${workspaceId}`.execute(db);
}

/** Brings back to the present every time outside the log that was taken from a clock that was ahead. */
export async function pullBackFutureTimes(db: Database): Promise<void> {
  // Longer than any lease, or any wait for the next offer.
  const tooFar = sql`clock_timestamp() + interval '1 minute'`;
  await sql`
    with present as materialized (
      select workspace_id, ${milliseconds('greatest(clock_timestamp(), recorded_at)')}::bigint as now from log_heads
    ), contact as (
      update presence p set seen_at = now, heartbeat_at = least(heartbeat_at, now), inbox_at = least(inbox_at, now)
      from present where p.workspace_id = present.workspace_id and seen_at > now + 1000
    ), verdicts as (
      update webhooks w set judged_at = now, turn = default
      from present where w.workspace_id = present.workspace_id and judged_at > now + 1000
    ), deliveries as (
      update webhook_deliveries set offer_at = now(), held_until = now()
      where state = 'pending' and greatest(offer_at, held_until) > ${tooFar}
    )
    update rebuilds set held_until = now(), ended_at = case when state <> 'running' then now() end
    where state <> 'done' and greatest(held_until, ended_at) > ${tooFar}`.execute(db);
}

export async function readClock(db: Database): Promise<number> {
  const { rows } = await sql<{ now: number }>`select ${milliseconds('clock_timestamp()')} as now`.execute(db);
  return rows[0]?.now as number;
}
