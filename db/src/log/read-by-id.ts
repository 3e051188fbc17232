import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { textArray } from '../connection/text-array.ts';

interface Content {
  id: string;
  data: object;
  body: string | null;
}

/** What one agent's events hold, by their ids. */
export async function readById(
  db: Database,
  workspaceId: number,
  instanceId: string,
  ids: string[],
): Promise<Map<string, Content>> {
  const { rows } = await sql<Content>`
    select id, data, body
    from events left join messages using (workspace_id, instance_id, position)
    where workspace_id = ${workspaceId} and instance_id = ${instanceId} and id = any (${textArray(ids)})`.execute(db);
  return new Map(rows.map((row) => [row.id, row]));
}

export async function hasEvent(db: Database, workspaceId: number, instanceId: string, id: string): Promise<boolean> {
  const { rows } = await sql`
    select from events where workspace_id = ${workspaceId} and instance_id = ${instanceId} and id = ${id}`.execute(db);
  return rows.length > 0;
}
