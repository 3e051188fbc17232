import type { Database } from '../connection/open-database.ts';

/** The agents that these runs were delegated to. */
export function findGoals(
  db: Database,
  workspaceId: number,
  runIds: string[],
): Promise<{ instanceId: string; runId: string | null }[]> {
  return db
    .selectFrom('orders')
    .select(['instance_id as instanceId', 'run_id as runId'])
    .where('workspace_id', '=', workspaceId)
    .where((row) => row('run_id', '=', row.fn.any(row.val(runIds))))
    .where('kind', '=', 'goal')
    .execute();
}
