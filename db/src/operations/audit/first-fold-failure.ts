import type { Database } from '../../connection/open-database.ts';
import type { Scope } from '../../views/scope.ts';

/** The earliest event that a generation could not fold. */
export function firstFoldFailure(
  db: Database,
  { workspaceId, generation }: Scope,
): Promise<{ position: number; instanceId: string } | undefined> {
  return db
    .selectFrom('fold_failures')
    .select(['position', 'instance_id as instanceId'])
    .where('workspace_id', '=', workspaceId)
    .where('generation', '=', generation)
    .orderBy('position')
    .limit(1)
    .executeTakeFirst();
}
