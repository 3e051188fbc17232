import type { Database } from '../connection/open-database.ts';

/** Runs `decide` in a transaction that holds the workspace's log, so the roster and the orders stand still. */
export function withLogLocked<Result>(
  db: Database,
  workspaceId: number,
  decide: (locked: Database) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (locked) => {
    await locked
      .selectFrom('log_heads')
      .select('position')
      .where('workspace_id', '=', workspaceId)
      .forNoKeyUpdate()
      .execute();
    return decide(locked);
  });
}
