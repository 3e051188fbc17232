import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

export type SeenRow = [instanceId: string, seenAt: number, heartbeatAt: number, everySeconds: number];

/** Everyone in the workspace who was seen at this time or later. */
export async function readPresenceSince(db: Database, workspaceId: number, since: number): Promise<SeenRow[]> {
  const { rows } = await sql<{ seen: SeenRow[] | null }>`
    select json_agg(json_build_array(instance_id, seen_at, heartbeat_at, every_seconds)) as seen
    from presence where workspace_id = ${workspaceId} and seen_at >= ${since}`.execute(db);
  return rows[0]?.seen ?? [];
}
