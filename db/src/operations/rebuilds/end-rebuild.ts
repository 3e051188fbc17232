import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { inScope, type Scope } from '../../views/scope.ts';

/** Ends a rebuild without its rows ever serving. One that has ended already stays as it is. */
export async function abandonRebuild(
  db: Database,
  scope: Scope,
  state: 'failed' | 'cancelled',
  error?: string,
): Promise<void> {
  await sql`
    with retired as (update generations set state = 'retired' where ${inScope(scope)} and state = 'building' returning 1)
    update rebuilds set state = ${state}, error = ${error ?? null}, ended_at = now()
    where ${inScope(scope)} and exists (select from retired)`.execute(db);
}

/** Makes a generation the live one. The transaction must hold both, and bring it level with the old one. */
export async function flipGeneration(transaction: Database, scope: Scope, position: number): Promise<void> {
  await sql`update generations set state = 'retired' where workspace_id = ${scope.workspaceId} and state = 'live'`.execute(
    transaction,
  );
  await sql`
    with promoted as (update generations set state = 'live' where ${inScope(scope)})
    update rebuilds set state = 'done', done = ${position}, ended_at = now() where ${inScope(scope)}`.execute(
    transaction,
  );
}
