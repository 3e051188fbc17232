import type { AgentConfig } from '@muster/domain';
import type { Database } from '../connection/open-database.ts';

export interface RosterEntry {
  instanceId: string;
  name: string;
  supervisorId: string | null;
  config: AgentConfig;
  /** Of the runner token that registered it. */
  machine: string | null;
  closed: boolean;
}

const ROSTER_COLUMNS = [
  'instance_id as instanceId',
  'name',
  'supervisor_id as supervisorId',
  'config',
  'machine',
  'closed',
] as const;

export function findAgent(db: Database, workspaceId: number, instanceId: string): Promise<RosterEntry | undefined> {
  return db
    .selectFrom('agents')
    .select(ROSTER_COLUMNS)
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .executeTakeFirst();
}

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
