import type { AgentReplay, Decoded, Fact } from '@muster/domain';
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

export interface Pending {
  instanceId: string;
  replay: AgentReplay;
  events: Decoded[];
}

/** Gives each replay the facts that its next events may read. */
export async function loadFactsFor(db: Database, scope: Scope, batch: Pending[]): Promise<void> {
  for (let short = batch; short.length > 0; ) {
    const refs = short.flatMap((pending) =>
      pending.replay.missingKeys(pending.events).map((key) => ({ pending, instanceId: pending.instanceId, key })),
    );
    const facts = await readFacts(db, scope, refs);
    for (const [index, { pending, key }] of refs.entries()) pending.replay.facts.set(key, facts[index] ?? null);
    // A fact that was found may name another.
    short = [...new Set(refs.filter((_, index) => facts[index]).map(({ pending }) => pending))];
  }
}
