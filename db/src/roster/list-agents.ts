import type { Database } from '../connection/open-database.ts';
import { ROSTER_COLUMNS, type RosterEntry } from './find-agent.ts';

/** In order of id, closed ones included. */
export function listAgents(db: Database, workspaceId: number, afterId: string, limit: number): Promise<RosterEntry[]> {
  return db
    .selectFrom('agents')
    .select(ROSTER_COLUMNS)
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '>', afterId)
    .orderBy('instance_id')
    .limit(limit)
    .execute();
}
