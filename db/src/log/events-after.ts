import { type RawBuilder, sql } from 'kysely';

/**
 * A `from` item named `recent`: the events after a position, of these types if any are given. Its order and offset hold
 * Postgres to the primary key. To group by agent, it would otherwise walk the whole index of agents' events.
 */
export function eventsAfter(workspaceId: number, position: number, types?: string[]): RawBuilder<unknown> {
  return sql`(
    select instance_id, position, data from events
    where workspace_id = ${workspaceId} and position > ${position} ${types ? sql`and type = any (${types})` : sql``}
    order by position offset 0) recent`;
}
