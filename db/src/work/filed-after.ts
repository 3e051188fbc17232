import { type FactKind, factKey, positionId } from '@muster/domain';
import { type RawBuilder, sql } from 'kysely';
import { textArray } from '../connection/text-array.ts';
import { inScope, type Scope } from '../views/scope.ts';

/** A `from` item with `id`, `key` and `value`: these agents' facts of a kind that is filed by position, after one. */
export function filedAfter(scope: Scope, kind: FactKind, instanceIds: string[], after: number): RawBuilder<unknown> {
  return sql`unnest(${textArray(instanceIds)}) as id, lateral (
    select key, value from facts
    where ${inScope(scope)} and instance_id = id collate "C"
      and key >= ${factKey(kind, positionId(after + 1))} and key < ${factKey(kind, '~')} offset 0
  ) fact`;
}
