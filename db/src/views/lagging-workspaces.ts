import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** The workspaces whose live generation, of this fold version, is behind the log. */
export async function laggingWorkspaces(db: Database, foldVersion: number): Promise<number[]> {
  const { rows } = await sql<{ workspace_id: number }>`
    select workspace_id from generations join log_heads using (workspace_id)
    where state = 'live' and fold_version = ${foldVersion} and checkpoint < position`.execute(db);
  return rows.map((row) => row.workspace_id);
}
