import { type ActTotals, factKey, positionId } from '@muster/domain';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from './scope.ts';

/** The totals at an agent's newest irreversible or forbidden act at or before a position. */
export async function lastFlaggedAct(
  db: Database,
  scope: Scope,
  instanceId: string,
  upTo: number,
): Promise<ActTotals | undefined> {
  const row = await db
    .selectFrom('facts')
    .select('value')
    .where(inScope(scope))
    .where('instance_id', '=', instanceId)
    .where('key', '>', factKey('act', ''))
    .where('key', '<=', factKey('act', positionId(upTo)))
    .orderBy('key', 'desc')
    .limit(1)
    .executeTakeFirst();
  return row && JSON.parse(row.value);
}
