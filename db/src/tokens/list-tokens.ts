import type { Database } from '../connection/open-database.ts';
import type { Grant } from './create-token.ts';

export interface ListedToken extends Grant {
  id: string;
  createdAt: string;
  revokedAt?: string;
}

export async function listTokens(db: Database, workspaceId: number): Promise<ListedToken[]> {
  const rows = await db
    .selectFrom('tokens')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .orderBy('created_at')
    .execute();
  return rows.map((row) => ({
    id: row.id,
    kind: row.kind,
    instanceId: row.instance_id ?? undefined,
    machine: row.machine ?? undefined,
    createdAt: row.created_at.toISOString(),
    revokedAt: row.revoked_at?.toISOString(),
  }));
}
