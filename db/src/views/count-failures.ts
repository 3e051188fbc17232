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
