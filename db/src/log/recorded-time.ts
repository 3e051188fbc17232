import type { Database } from '../connection/open-database.ts';

export async function recordedTimeOf(db: Database, workspaceId: number, position: number): Promise<number | undefined> {
  const event = await db
    .selectFrom('events')
    .select('recorded_at')
    .where('workspace_id', '=', workspaceId)
    .where('position', '=', position)
    .executeTakeFirst();
  return event?.recorded_at.getTime();
}
