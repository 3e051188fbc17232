import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from './scope.ts';

export async function countFoldFailures(db: Database, scope: Scope): Promise<number> {
  const { count } = await db
    .selectFrom('fold_failures')
    .select(sql<number>`count(*)`.as('count'))
    .where(inScope(scope))
    .executeTakeFirstOrThrow();
  return count;
}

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
