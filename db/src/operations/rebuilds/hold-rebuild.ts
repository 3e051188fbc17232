import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { inScope, type Scope } from '../../views/scope.ts';

/**
 * Takes or renews the lease on a running rebuild, and notes how far it is. `seconds` of 0 gives the lease up.
 * False where the rebuild has ended or another holds it.
 */
export async function holdRebuild(
  db: Database,
  scope: Scope,
  holder: string,
  seconds: number,
  done?: number,
): Promise<boolean> {
  const { rows } = await sql`
    update rebuilds
    set holder = ${holder}, held_until = clock_timestamp() + make_interval(secs => ${seconds}), done = coalesce(${done ?? null}, done)
    where ${inScope(scope)} and state = 'running' and (holder = ${holder} or held_until < now())
    returning set_config('synchronous_commit', 'off', true)`.execute(db);
  return rows.length > 0;
}
