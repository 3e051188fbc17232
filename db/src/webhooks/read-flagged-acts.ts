import { factKey, type PilotData, type PilotEventType, positionId } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';
import { inScope, type Scope } from '../views/scope.ts';

/** The events whose fold leaves an `act` fact. Asking for them spares a lookup for every other event. */
const ACT_TYPES: PilotEventType[] = ['act.recorded'];

export interface FlaggedAct {
  position: number;
  instanceId: string;
  name: string;
  at: number;
  data: PilotData<'act.recorded'>;
  irreversible: boolean;
  violation: boolean;
}

/**
 * The irreversible or forbidden acts in a projected range of the log, oldest first. The fold has judged each by the
 * authority of its time, and left running totals: an act is what its totals add to those before it.
 */
export async function readFlaggedActs(
  db: Database,
  scope: Scope,
  { after, upTo, limit }: { after: number; upTo: number; limit: number },
): Promise<FlaggedAct[]> {
  const prefix = factKey('act', '');
  const { rows } = await sql<FlaggedAct>`
    select position, e.instance_id as "instanceId", ${milliseconds('at')} as at, data,
      (select name from agents where workspace_id = e.workspace_id and instance_id = e.instance_id),
      (own.totals->>'irreversible')::int > coalesce((earlier.totals->>'irreversible')::int, 0) as irreversible,
      (own.totals->>'violations')::int > coalesce((earlier.totals->>'violations')::int, 0) as violation
    from events e
    cross join lateral (
      select key, value::json as totals from facts
      where ${inScope(scope)} and instance_id = e.instance_id
        and key = ${prefix} || lpad(position::text, ${positionId(0).length}, '0')
      limit 1
    ) own
    left join lateral (
      select value::json as totals from facts
      where ${inScope(scope)} and instance_id = e.instance_id and key > ${prefix} and key < own.key
      order by key desc limit 1
    ) earlier on true
    where e.workspace_id = ${scope.workspaceId} and position > ${after} and position <= ${upTo} and type = any (${ACT_TYPES})
    order by position limit ${limit}`.execute(db);
  return rows;
}
