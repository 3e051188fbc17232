import { type AgentListing, type Delisting, factKey, itemIdOf, type Share } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from '../views/scope.ts';
import { filedAfter } from './filed-after.ts';

/** These agents' listings that have changed since a position. */
export async function readListings(
  db: Database,
  scope: Scope,
  instanceIds: string[],
  after: number,
): Promise<(AgentListing | (Delisting & { instanceId: string }))[]> {
  if (instanceIds.length === 0) return [];
  const { rows } = await sql<{ id: string; value: string }>`
    select id, value from ${filedAfter(scope, 'listing', instanceIds, after)}`.execute(db);
  return rows.map(({ id, value }) => Object.assign(JSON.parse(value), { instanceId: id }));
}

/** These agents' shares of the items with exactly this key, in any repository. */
export async function readSharesKeyed(
  db: Database,
  scope: Scope,
  instanceIds: string[],
  key: string,
): Promise<{ instanceId: string; share: Share }[]> {
  const { rows } = await sql<{ id: string; value: string }>`
    select id, value from unnest(${instanceIds}::text[]) as id, lateral (
      select value from facts
      where ${inScope(scope)} and instance_id = id collate "C" and starts_with(key, ${factKey('share', itemIdOf({ key }))}) offset 0
    ) fact`.execute(db);
  return rows.map(({ id, value }) => ({ instanceId: id, share: JSON.parse(value) }));
}
