import { type ActTotals, factKey, itemIdOf, positionId, type WorkItem } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from '../views/scope.ts';

/** The running totals at each irreversible or forbidden act of an agent in a range of the log, oldest first. */
export async function readActTotals(
  db: Database,
  scope: Scope,
  instanceId: string,
  { after, upTo, limit }: { after: number; upTo: number; limit: number },
): Promise<ActTotals[]> {
  const rows = await db
    .selectFrom('facts')
    .select('value')
    .where(inScope(scope))
    .where('instance_id', '=', instanceId)
    .where('key', '>', factKey('act', positionId(after)))
    .where('key', '<=', factKey('act', positionId(upTo)))
    .orderBy('key')
    .limit(limit)
    .execute();
  return rows.map(({ value }) => JSON.parse(value));
}

/** Every agent's item with this key, in any repository and however long ago. */
export async function readItemsKeyed(
  db: Database,
  scope: Scope,
  key: string,
): Promise<{ instanceId: string; item: WorkItem }[]> {
  const prefix = factKey('work', itemIdOf({ key }));
  const { rows } = await sql<{ id: string; value: string }>`
    select id, value
    from (select instance_id as id from agents where workspace_id = ${scope.workspaceId}) agent, lateral (
      select value from facts where ${inScope(scope)} and instance_id = id and starts_with(key, ${prefix}) offset 0
    ) fact`.execute(db);
  return rows.map(({ id, value }) => ({ instanceId: id, item: JSON.parse(value) }));
}
