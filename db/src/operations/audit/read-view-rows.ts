import type { FoldFailure } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../../connection/open-database.ts';
import { inScope, type Scope } from '../../views/scope.ts';
import type { ViewRows } from '../../views/write-views.ts';

/** Every row of these agents, in the form that `writeViews` takes. */
export async function readViewRows(db: Database, scope: Scope, instanceIds: string[]): Promise<ViewRows> {
  async function read<Row>(table: string, columns: string): Promise<Row[]> {
    const { rows } = await sql<{ row: Row }>`
      select row from unnest(${instanceIds}::text[]) as id, lateral (
        select ${sql.raw(columns)} as row from ${sql.table(table)} where ${inScope(scope)} and instance_id = id collate "C" offset 0
      ) own`.execute(db);
    return rows.map(({ row }) => row);
  }
  return {
    summaries: await read('summaries', 'json_build_array(instance_id, pulse, card, core)'),
    sections: await read('sections', 'json_build_array(instance_id, section, state, terse, brief, trimmed, "full")'),
    facts: await read('facts', 'json_build_array(instance_id, key, value)'),
    failures: await read<FoldFailure>(
      'fold_failures',
      "json_build_object('position', position, 'instanceId', instance_id, 'error', error)",
    ),
  };
}
