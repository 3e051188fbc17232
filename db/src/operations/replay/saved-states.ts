import type { AgentState, Fact } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { parseState } from '../../views/load-agents.ts';
import type { FactRef } from '../../views/read-facts.ts';
import { inScope, type Scope } from '../../views/scope.ts';

/** For each of these agents that has one, the newest state that was saved at or before the position. */
export async function readSavedStates(
  db: Database,
  scope: Scope,
  instanceIds: string[],
  upTo: number,
): Promise<Map<string, AgentState>> {
  const { rows } = await sql<{ id: string; state: string }>`
    select id, state from unnest(${instanceIds}::text[]) as id, lateral (
      select state from saved_states where ${inScope(scope)} and instance_id = id collate "C" and position <= ${upTo}
      order by position desc limit 1
    ) saved`.execute(db);
  return new Map(rows.map(({ id, state }) => [id, parseState(state)]));
}

type PastRef = FactRef & { era: number };

function tableOf(refs: PastRef[]): RawBuilder<unknown> {
  const column = (name: keyof PastRef): unknown[] => refs.map((ref) => ref[name]);
  return sql`
    unnest(${column('instanceId')}::text[], ${column('key')}::text[], ${column('era')}::int[])
      with ordinality as ref (id, wanted, began, n)`;
}

/** The facts of the agent `id` whose keys pass the test, as the era `began` found them. A removed one is null. */
const factsBefore = (scope: Scope, test: RawBuilder<unknown>): RawBuilder<unknown> => sql`
  select distinct on (key) key, value from (
    select key, era, value, true as present from facts where ${inScope(scope)} and instance_id = id collate "C" and ${test}
    union all
    select key, era, value, false from past_facts where ${inScope(scope)} and instance_id = id collate "C" and ${test}
  ) versions
  where era < began
  order by key, era desc, present desc`;

/** As `readFacts`, but each fact is as it was when the era of its reference began. */
export async function readPastFacts(db: Database, scope: Scope, refs: PastRef[]): Promise<(Fact | null)[]> {
  if (refs.length === 0) return [];
  const { rows } = await sql<{ value: string | null }>`
    select (select value from (${factsBefore(scope, sql`key = wanted collate "C"`)}) fact)
    from ${tableOf(refs)} order by n`.execute(db);
  return rows.map(({ value }) => JSON.parse(value ?? 'null'));
}

/** Every fact whose key begins with a reference's, as it was when the era of that reference began. */
export async function readPastFactsUnder(
  db: Database,
  scope: Scope,
  refs: PastRef[],
): Promise<(FactRef & { fact: Fact | null })[]> {
  if (refs.length === 0) return [];
  const under = sql`key >= wanted collate "C" and key < (wanted || chr(1114111)) collate "C"`;
  const { rows } = await sql<FactRef & { value: string | null }>`
    select id as "instanceId", key, value from ${tableOf(refs)}, lateral (${factsBefore(scope, under)}) fact`.execute(
    db,
  );
  return rows.map(({ value, ...ref }) => ({ ...ref, fact: JSON.parse(value ?? 'null') }));
}
