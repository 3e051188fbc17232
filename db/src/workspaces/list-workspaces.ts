import type { Database } from '../connection/open-database.ts';

export interface Workspace {
  id: number;
  name: string;
  createdAt: Date;
  /** How many events its log holds. */
  head: number;
}

export function listWorkspaces(db: Database): Promise<Workspace[]> {
  return db
    .selectFrom('workspaces')
    .innerJoin('log_heads', 'workspace_id', 'id')
    .select(['id', 'name', 'created_at as createdAt', 'position as head'])
    .orderBy('id')
    .execute();
}
