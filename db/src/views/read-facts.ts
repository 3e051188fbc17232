import type { Fact } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from './scope.ts';

export interface FactRef {
  instanceId: string;
  key: string;
}

/** The fact at each reference, in the same order; `null` where there is none. */
export async function readFacts<Found extends Fact = Fact>(
  db: Database,
  scope: Scope,
  refs: FactRef[],
): Promise<(Found | null)[]> {
  if (refs.length === 0) return [];
  const { rows } = await sql<{ n: number; value: string }>`
    select n, value
    from unnest(${refs.map(({ instanceId }) => instanceId)}::text[], ${refs.map(({ key }) => key)}::text[]) with ordinality as ref (id, wanted, n),
      lateral (select value from facts where ${inScope(scope)} and instance_id = id collate "C" and key = wanted collate "C" limit 1) fact`.execute(
    db,
  );
  const facts: (Found | null)[] = refs.map(() => null);
  for (const { n, value } of rows) facts[n - 1] = JSON.parse(value);
  return facts;
}
