import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from './scope.ts';

/** One text column of these agents' summary rows, by id. */
export async function readSummaries(
  db: Database,
  scope: Scope,
  column: 'card' | 'core',
  instanceIds: string[],
): Promise<Map<string, string>> {
  if (instanceIds.length === 0) return new Map();
  const { rows } = await sql<{ id: string; text: string }>`
    select id, text from unnest(${instanceIds}::text[]) as id,
      lateral (select ${sql.ref(column)} as text from summaries where ${inScope(scope)} and instance_id = id collate "C" limit 1) summary`.execute(
    db,
  );
  return new Map(rows.map(({ id, text }) => [id, text]));
}
