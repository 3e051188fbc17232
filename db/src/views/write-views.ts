import type { FoldFailure } from '@muster/domain';
import { sql } from 'kysely';
import { PROJECTED_CHANNEL } from '../connection/listen.ts';
import type { Database } from '../connection/open-database.ts';
import { inScope, type Scope } from './scope.ts';

export interface ViewRows {
  summaries: [instanceId: string, pulse: string, card: string, core: string][];
  sections: [instanceId: string, section: string, state: string, ...rungs: string[]][];
  facts: [instanceId: string, key: string, value: string][];
  failures: FoldFailure[];
}

const UNIT_SEPARATOR = '\x1f';

/**
 * One column of rows, as one text that Postgres splits. JSON never holds a raw control character, so it needs none
 * of the escaping that an array would. Ids and keys may hold anything, and go as arrays.
 */
function jsonColumn(rows: string[][], index: number): ReturnType<typeof sql> {
  const joined = rows.length === 0 ? null : rows.map((row) => row[index] ?? '').join(UNIT_SEPARATOR);
  return sql`string_to_array(${joined}::text collate "C", chr(31))`;
}

const textColumn = (rows: string[][], index: number): ReturnType<typeof sql> =>
  sql`${rows.map((row) => row[index])}::text[]`;

/** Writes changed rows and moves the checkpoint, in one statement. Readers hear of it if the generation is live. */
export async function writeViews(
  transaction: Database,
  scope: Scope,
  checkpoint: number,
  rows: ViewRows,
): Promise<void> {
  const { summaries, sections, facts, failures } = rows;
  const key = sql`${scope.workspaceId}::int, ${scope.generation}::int`;
  await sql`
    with written_summaries as (
      insert into summaries (workspace_id, generation, instance_id, pulse, card, core)
      select ${key}, * from unnest(${textColumn(summaries, 0)}, ${sql.join([1, 2, 3].map((index) => jsonColumn(summaries, index)))})
      on conflict (workspace_id, generation, instance_id) do update set pulse = excluded.pulse, card = excluded.card, core = excluded.core
    ), written_sections as (
      insert into sections (workspace_id, generation, instance_id, section, state, terse, brief, trimmed, "full")
      select ${key}, instance_id, section, state, coalesce(terse, ''), coalesce(brief, ''), coalesce(trimmed, ''), coalesce(whole, '')
      from unnest(${textColumn(sections, 0)}, ${sql.join([1, 2, 3, 4, 5, 6].map((index) => jsonColumn(sections, index)))})
        as changed (instance_id, section, state, terse, brief, trimmed, whole)
      on conflict (workspace_id, generation, instance_id, section) do update
        set state = excluded.state, terse = excluded.terse, brief = excluded.brief, trimmed = excluded.trimmed, "full" = excluded."full"
    ), written_facts as (
      insert into facts (workspace_id, generation, instance_id, key, value)
      select ${key}, * from unnest(${textColumn(facts, 0)}, ${textColumn(facts, 1)}, ${jsonColumn(facts, 2)})
      on conflict (workspace_id, generation, instance_id, key) do update set value = excluded.value
    ), written_failures as (
      insert into fold_failures (workspace_id, generation, position, instance_id, error)
      select ${key}, * from json_to_recordset(${JSON.stringify(failures)}) as failure (position bigint, "instanceId" text, error text)
      on conflict do nothing
    )
    update generations set checkpoint = ${checkpoint} where ${inScope(scope)}
    returning case when state = 'live' then pg_notify(${PROJECTED_CHANNEL}, workspace_id || ':' || checkpoint) end`.execute(
    transaction,
  );
}
