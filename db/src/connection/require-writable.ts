import { sql } from 'kysely';
import type { Database } from './open-database.ts';
import { DatabaseUnavailable, READ_ONLY } from './unavailable.ts';

/**
 * Throws where Postgres answers but could not store an event. Small writes fit into half-empty pages long after the
 * disk is full, so this makes it write a temporary file of 128 kB, which needs no privilege and leaves nothing.
 */
export async function requireWritable(db: Database): Promise<void> {
  await db.transaction().execute(async (probe) => {
    const { rows } = await sql<{ readOnly: boolean }>`
      select current_setting('transaction_read_only')::boolean as "readOnly", set_config('work_mem', '64kB', true)`.execute(
      probe,
    );
    if (rows[0]?.readOnly) throw new DatabaseUnavailable(READ_ONLY);
    await sql`select count(*) from generate_series(1, 9000)`.execute(probe);
  });
}
