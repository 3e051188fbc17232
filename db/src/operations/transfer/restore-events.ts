import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import type { WholeEvent } from './read-whole-events.ts';

/**
 * Adds events to a log that nobody else writes, exactly as another log held them.
 * Gives the position of the first whose id is taken, in which case the transaction must not commit.
 */
export async function restoreEvents(
  transaction: Database,
  workspaceId: number,
  events: WholeEvent[],
): Promise<number | undefined> {
  const column = <Key extends keyof WholeEvent>(key: Key): WholeEvent[Key][] => events.map((event) => event[key]);
  const { rows } = await sql<{ repeated: number | null }>`
    with sent as (
      select * from unnest(
        ${column('position')}::bigint[], ${column('instanceId')}::text[], ${column('id')}::text[], ${column('hash')}::text[],
        ${column('type')}::text[], ${column('version')}::smallint[], ${column('at')}::float8[], ${column('recordedAt')}::float8[],
        string_to_array(${column('data').join('\n')}::text collate "C", chr(10))::json[], ${column('body')}::text[]
      ) as event (position, instance_id, id, hash, type, version, at, recorded_at, data, body)
    ), bodies as (
      insert into messages (workspace_id, instance_id, position, role, run_id, chars, body)
      select ${workspaceId}, instance_id, position, coalesce(data->>'role', 'tool'), data->>'runId', length(body), body
      from sent where body is not null
    ), stored as (
      insert into events (workspace_id, position, instance_id, id, hash, type, version, at, recorded_at, data)
      select ${workspaceId}, position, instance_id, id, hash, type, version, to_timestamp(at / 1000), to_timestamp(recorded_at / 1000), data
      from sent
      on conflict (workspace_id, instance_id, id) where id is not null do nothing
      returning position
    )
    select min(position) as repeated from (select position from sent except select position from stored) refused`.execute(
    transaction,
  );
  return rows[0]?.repeated ?? undefined;
}

/** Lets appends go on from the last event restored. */
export async function restoreHead(transaction: Database, workspaceId: number): Promise<void> {
  await sql`
    update log_heads set (position, recorded_at) = (
      select position, recorded_at from events where workspace_id = ${workspaceId} order by position desc limit 1
    ) where workspace_id = ${workspaceId}`.execute(transaction);
}
