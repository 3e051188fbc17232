import type { Database } from '../connection/open-database.ts';

/** The position that lies `count` of one agent's events before `before`, or 0 where it has fewer. */
export async function stepBack(
  db: Database,
  workspaceId: number,
  instanceId: string,
  before: number,
  count: number,
): Promise<number> {
  const event = await db
    .selectFrom('events')
    .select('position')
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .where('position', '<', before)
    .orderBy('position', 'desc')
    .offset(count)
    .limit(1)
    .executeTakeFirst();
  return event?.position ?? 0;
}
