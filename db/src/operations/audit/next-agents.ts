import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { VIEW_TABLES } from '../../tables.ts';
import { inScope, type Scope } from '../../views/scope.ts';

/** The next agents by id that have an event or a view row. It trusts no roster, and hops through each index. */
export async function nextAgents(db: Database, scope: Scope, afterId: string, limit: number): Promise<string[]> {
  const first = (table: string, filter: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`(select instance_id from ${sql.table(table)} where ${filter} and instance_id > found.id order by instance_id limit 1)`;
  const firsts = [
    first('events', sql`workspace_id = ${scope.workspaceId}`),
    ...VIEW_TABLES.map((table) => first(table, inScope(scope))),
  ];
  const { rows } = await sql<{ id: string }>`
    with recursive found (id, n) as (
      select ${afterId}::text collate "C", 0
      union all
      select least(${sql.join(firsts)}), n + 1 from found where id is not null and n < ${limit}
    )
    select id from found where n > 0 and id is not null order by n`.execute(db);
  return rows.map(({ id }) => id);
}
