import type { Database } from '../connection/open-database.ts';

/** In milliseconds since 1970; 0 for never. */
export async function lastInboxPoll(db: Database, workspaceId: number, instanceId: string): Promise<number> {
  const row = await db
    .selectFrom('presence')
    .select('inbox_at')
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .executeTakeFirst();
  return row?.inbox_at ?? 0;
}
