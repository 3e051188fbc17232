import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** Those of these agents that have an event of one of the types in a stretch of the log. */
export async function agentsWithEvent(
  db: Database,
  workspaceId: number,
  instanceIds: string[],
  { types, after, upTo }: { types: string[]; after: number; upTo: number },
): Promise<Set<string>> {
  const { rows } = await sql<{ id: string }>`
    select wanted as id from unnest(${instanceIds}::text[]) as wanted, lateral (
      select from events
      where workspace_id = ${workspaceId} and instance_id = wanted collate "C" and position > ${after} and position <= ${upTo}
        and type = any (${types})
      order by position desc limit 1
    ) newest`.execute(db);
  return new Set(rows.map(({ id }) => id));
}
