import type { FoldFailure } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import { PROJECTED_CHANNEL } from '../connection/listen.ts';
import type { Database } from '../connection/open-database.ts';
import { textArray } from '../connection/text-array.ts';
import { inScope, type Scope } from './scope.ts';

export interface ViewRows {
  summaries: [instanceId: string, pulse: string, card: string, core: string][];
  sections: [instanceId: string, section: string, state: string, ...rungs: string[]][];
  facts: [instanceId: string, key: string, value: string][];
  removedFacts?: [instanceId: string, key: string][];
  failures: FoldFailure[];
}

/** The rows that some events change, and what lets a read of the past start near its position. See `eraOf`. */
export interface ViewChanges extends ViewRows {
  /** The era in which each agent's changes began. */
  eras: Map<string, number>;
  savedStates: [instanceId: string, era: string, position: string, state: string][];
}

/** Rows as one array a column, for `unnest`. A row that is too short gets empty text. */
function columnsOf(rows: string[][], width: number): RawBuilder<unknown> {
  return sql.join(Array.from({ length: width }, (_, index) => textArray(rows.map((row) => row[index] ?? ''))));
}

/** The `with` items that write these changes. Postgres would set up each that is named, even for no rows. */
function writesOf(scope: Scope, changes: ViewChanges): RawBuilder<unknown>[] {
  const { summaries, sections, facts, removedFacts = [], failures, eras, savedStates } = changes;
  const key = sql`${scope.workspaceId}::int, ${scope.generation}::int`;
  const erasOf = (of: string[][]): RawBuilder<unknown> => sql`${of.map(([id = '']) => eras.get(id))}::int[]`;
  const writes = [
    sql`written_summaries as (
      insert into summaries (workspace_id, generation, instance_id, pulse, card, core)
      select ${key}, * from unnest(${columnsOf(summaries, 4)})
      on conflict (workspace_id, generation, instance_id) do update set pulse = excluded.pulse, card = excluded.card, core = excluded.core)`,
    sections.length > 0 &&
      sql`written_sections as (
        insert into sections (workspace_id, generation, instance_id, section, state, terse, brief, trimmed, "full")
        select ${key}, * from unnest(${columnsOf(sections, 7)})
        on conflict (workspace_id, generation, instance_id, section) do update
          set state = excluded.state, terse = excluded.terse, brief = excluded.brief, trimmed = excluded.trimmed, "full" = excluded."full")`,
    facts.length > 0 &&
      sql`written_facts as (
        insert into facts (workspace_id, generation, instance_id, key, value, era)
        select ${key}, * from unnest(${columnsOf(facts, 3)}, ${erasOf(facts)})
        on conflict (workspace_id, generation, instance_id, key) do update set value = excluded.value, era = excluded.era)`,
    removedFacts.length > 0 &&
      sql`removed as (
        select * from unnest(${columnsOf(removedFacts, 2)}, ${erasOf(removedFacts)}) as removed (id, wanted, removed_in)
      ), removed_facts as (
        delete from facts where ctid = any (array(
          select place from removed, lateral (
            select ctid as place from facts where ${inScope(scope)} and instance_id = id collate "C" and key = wanted collate "C" limit 1
          ) fact))
        returning instance_id, key, era, value
      ), remembered_removals as (
        insert into past_facts (workspace_id, generation, instance_id, key, era, value)
        select ${key}, id, wanted, removed_in, null from removed
        union all
        select ${key}, instance_id, key, era, value from removed_facts
          join removed on instance_id = id collate "C" and key = wanted collate "C" and era < removed_in
        on conflict (workspace_id, generation, instance_id, key, era) do update set value = excluded.value)`,
    savedStates.length > 0 &&
      sql`saved as (
        insert into saved_states (workspace_id, generation, instance_id, era, position, state)
        select ${key}, id, era::int, position::bigint, state from unnest(${columnsOf(savedStates, 4)}) as saved (id, era, position, state)
        on conflict do nothing)`,
    failures.length > 0 &&
      sql`written_failures as (
        insert into fold_failures (workspace_id, generation, position, instance_id, error)
        select ${key}, * from json_to_recordset(${JSON.stringify(failures)}) as failure (position bigint, "instanceId" text, error text)
        on conflict do nothing)`,
  ];
  return writes.filter((write) => write !== false);
}

/** Writes changed rows and moves the checkpoint, if one is given. Readers hear of that if the generation is live. */
export async function writeViews(
  transaction: Database,
  scope: Scope,
  changes: ViewChanges,
  checkpoint?: number,
): Promise<void> {
  await sql`
    with ${sql.join(writesOf(scope, changes))}
    update generations set checkpoint = ${checkpoint} where ${inScope(scope)} and ${checkpoint !== undefined}
    returning case when state = 'live' then pg_notify(${PROJECTED_CHANNEL}, workspace_id || ':' || checkpoint) end`.execute(
    transaction,
  );
}
