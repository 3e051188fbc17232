import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';

/** False where the workspace has no such token. */
export async function revokeToken(db: Database, workspaceId: number, id: string): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('tokens')
    .set({ revoked_at: sql`coalesce(revoked_at, now())` })
    .where('workspace_id', '=', workspaceId)
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

/** Changes with every revocation, so one query tells a process whether its cached tokens still hold. */
export async function countRevocations(db: Database): Promise<number> {
  const { count } = await db
    .selectFrom('tokens')
    .select(sql<number>`count(*)`.as('count'))
    .where('revoked_at', 'is not', null)
    .executeTakeFirstOrThrow();
  return count;
}
