import { type RawBuilder, sql } from 'kysely';

/**
 * A `from` item named `recent`: the events after a position, of these types if any are given. Its upper bound, order and
 * offset hold Postgres to the primary key. It would otherwise expect a third of the log, and walk the index by agent.
 */
export function eventsAfter(workspaceId: number, position: number, types?: string[]): RawBuilder<unknown> {
  return sql`(
    select instance_id, position, data from events
    where workspace_id = ${workspaceId} and position > ${position} and position < ${Number.MAX_SAFE_INTEGER}
      ${types ? sql`and type = any (${types})` : sql``}
    order by position offset 0) recent`;
}
