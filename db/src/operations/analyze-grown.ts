import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** Postgres reads no larger table whole to find one row. */
const SMALL_PAGES = 100;
/** What Postgres takes a table to be that it has never analysed. */
const ASSUMED_PAGES = 10;

/** Analyses each of Muster's small tables that has doubled since Postgres last looked at it. Gives their names. */
export async function analyzeGrownTables(db: Database): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select relname as name from pg_class
    where relnamespace = (select relnamespace from pg_class where oid = 'events'::regclass)
      and relkind = 'r' and relpages < ${SMALL_PAGES} and pg_has_role(relowner, 'usage')
      and exists (select from pg_attribute where attrelid = pg_class.oid and attname = 'workspace_id')
      and pg_relation_size(oid) / current_setting('block_size')::int
        > 2 * case when reltuples < 0 then ${ASSUMED_PAGES} else relpages end + 2`.execute(db);
  for (const { name } of rows) await sql`analyze (skip_locked) ${sql.table(name)}`.execute(db);
  return rows.map(({ name }) => name);
}
